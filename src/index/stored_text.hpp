#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"

namespace mpindex {

/// Compresses the text of one block of documents after another.
class StoredTextEncoder {
public:
    /// Stores the texts as one, with a line break between them.
    void add(std::span<const std::string_view> fields);

    /// Reading one document unpacks its whole block, so blocks end at about LZ4's window.
    [[nodiscard]] bool full() const { return text_.size() >= (std::size_t{48} << 10); }

    /// Appends the block as a string, which is empty if nothing was added, and starts the next.
    void finish(Bytes& out);

private:
    Bytes text_;
    Bytes packed_;
};

/// The stored texts of a block, document after document.
class StoredTexts {
public:
    /// Throws CorruptFile if `block` does not unpack.
    explicit StoredTexts(std::string_view block);

    [[nodiscard]] std::size_t size() const { return texts_.size(); }
    /// Lasts as long as this object.
    [[nodiscard]] std::string_view at(std::size_t number) const { return texts_.at(number); }

private:
    Bytes unpacked_;
    std::vector<std::string_view> texts_;
};

}  // namespace mpindex
