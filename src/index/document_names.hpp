#pragma once

// The ids, sources and record numbers of a block of documents. Most blocks are *regular*: one source, consecutive
// records and short ids of their own. Their lengths stand apart from their bytes, so that any id is quick to reach.
// Where the ids only count upwards, the first stands for all.

#include <string>

#include "codec/front_coding.hpp"

namespace mpindex {

/// The id of a record that has none.
[[nodiscard]] std::string numbered_id(std::string_view source, std::uint64_t record);

class NameEncoder {
public:
    /// An empty `id` stands for the numbered one.
    void add(std::string_view id, std::string_view source, std::uint64_t record);

    /// Appends the block as a string, and starts the next.
    void finish(Bytes& out);

private:
    void make_regular();

    std::uint32_t size_ = 0;
    std::uint64_t record_ = 0;
    bool is_regular_ = true;
    bool is_counting_ = true;
    FrontCoder ids_;
    FrontCoder sources_;
    Bytes rows_;
    Bytes regular_;
};

/// Walks the rows of a block's padded names. It starts before the first.
class NameCursor {
public:
    /// `record_base` is added to the block's record numbers.
    void open(std::string_view names, std::uint64_t record_base);

    /// Takes any block with `names` and a `record_base`.
    void open(const auto& block) { open(block.names, block.record_base); }

    /// Moves on by that many rows.
    void next(std::uint32_t rows = 1);

    [[nodiscard]] bool is_numbered() const { return numbered_; }
    [[nodiscard]] std::string id() const { return numbered_ ? numbered_id(source_, record_) : std::string(id_); }
    /// Only of a row that is not numbered.
    [[nodiscard]] std::string_view own_id() const { return id_; }
    [[nodiscard]] std::string_view source() const { return source_; }
    [[nodiscard]] std::uint64_t record() const { return record_; }

private:
    template <bool has_wide_lengths>
    void next_regular(std::uint32_t rows);
    void next_counting(std::uint32_t rows);
    void next_irregular();

    const char* at_ = nullptr;
    const char* lengths_ = nullptr;
    char form_ = 0;  // the block's first byte
    bool numbered_ = false;
    std::uint64_t record_base_ = 0;
    std::uint64_t record_ = 0;
    std::uint64_t id_record_ = 0;  // whose id a counting block holds in `id_`
    std::string_view id_;
    std::string_view source_;
    Bytes id_bytes_;
    Bytes source_bytes_;
};

}  // namespace mpindex
