#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.hpp"

namespace mpindex {

/// Bytes that are read in order. Damage throws BadInput, but only after all the bytes before it have been handed out.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Returns the bytes read, which are fewer than asked only at the end, or before damage.
    [[nodiscard]] std::size_t read(std::span<char> into);

    /// The next bytes, without consuming them: at least `count`, with the same exceptions. Valid until the next call.
    [[nodiscard]] std::string_view peek(std::size_t count);

    /// Consumes bytes that `peek` has shown.
    void consume(std::size_t count) {
        start_ += count;
        position_ += count;
    }

    /// Consumes up to `count` bytes, as far as that can be done without reading them, and returns how many.
    [[nodiscard]] std::uint64_t skip(std::uint64_t count);

    /// Reads to the end, so that any checksum is checked.
    void drain();

    /// The bytes consumed so far.
    [[nodiscard]] std::uint64_t position() const { return position_; }

protected:
    /// Writes at least one byte, or none at the end.
    virtual std::size_t produce(std::span<char> into) = 0;
    virtual std::uint64_t jump(std::uint64_t /*count*/) { return 0; }

private:
    std::size_t fill(std::span<char> into);

    Bytes peeked_;
    std::size_t start_ = 0;
    std::uint64_t position_ = 0;
    bool ended_ = false;
    std::exception_ptr damage_;
};

/// A source that makes its bytes a batch at a time, whatever room its reader has.
class BatchSource : public ByteSource {
protected:
    /// Appends to the empty `batch`. Returns false if this was the last.
    virtual bool make_batch(Bytes& batch) = 0;

private:
    std::size_t produce(std::span<char> into) final;

    Bytes batch_;
    std::size_t given_ = 0;
    bool has_more_ = true;
};

using SourcePtr = std::unique_ptr<ByteSource>;

/// Reads bytes that outlive it.
[[nodiscard]] SourcePtr memory_source(std::string_view bytes);

}  // namespace mpindex
