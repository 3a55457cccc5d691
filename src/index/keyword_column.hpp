#pragma once

#include <vector>

#include "base/content.hpp"
#include "codec/front_coding.hpp"

namespace mpindex {

/// Encodes the keyword values of one block of documents after another.
class KeywordEncoder {
public:
    explicit KeywordEncoder(std::uint32_t keywords) : columns_(keywords) {}

    void add(std::span<const KeywordValue> values);
    [[nodiscard]] bool full() const { return bytes_ >= (std::size_t{48} << 10); }

    /// Appends the block as a string, and starts the next.
    void finish(Bytes& out);

private:
    struct Column {
        FrontCoder coder;
        Bytes rows;
    };

    std::vector<Column> columns_;
    std::size_t bytes_ = 0;
    Bytes block_;
};

/// Reads the values of one keyword in a padded block, a row at a time.
class KeywordCursor {
public:
    KeywordCursor() { value_.reserve(64); }

    void open(std::string_view block, std::uint32_t keyword) {
        at_ = block.data();
        for (std::uint32_t earlier = 0; earlier < keyword; ++earlier) (void)get_string(at_);
        (void)get_varint(at_);
    }

    /// Calls `visit` with each value of the next row. The view lasts for the call.
    template <class Visit>
    void read_row(Visit visit) {
        for (std::uint64_t left = get_varint(at_); left > 0; --left) {
            get_front_coded(at_, value_);
            visit(value_.view());
        }
    }
    void skip_row() {
        read_row([](std::string_view) {});
    }

private:
    const char* at_ = nullptr;
    Bytes value_;
};

}  // namespace mpindex
