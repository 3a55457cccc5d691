#pragma once

#include <array>
#include <span>

#include "codec/bit_packing.hpp"
#include "index/term_cursor.hpp"

namespace mpindex {

/// Reads one term's postings in one slice, a block at a time, deleted documents included. A list without a full block
/// is a single block. Frequencies and positions are decoded only when asked for. Damage throws CorruptFile.
class PostingsCursor {
public:
    /// Holds no block yet.
    explicit PostingsCursor(const TermInfo& term);

    [[nodiscard]] const TermInfo& term() const { return term_; }
    [[nodiscard]] std::uint32_t blocks() const { return std::max(term_.skips(), 1U); }

    /// For a list with skip entries only.
    [[nodiscard]] SkipEntry skip(std::uint32_t block) const {
        return load<SkipEntry>(skips_ + block * sizeof(SkipEntry));
    }

    void load_block(std::uint32_t block);

    /// The block's documents. At least 16 values of `no_document` follow them.
    [[nodiscard]] std::span<const std::uint32_t> documents() const { return {documents_.data(), count_}; }

    /// The block's frequencies, all 1 in an index that keeps none.
    [[nodiscard]] const std::uint32_t* frequencies() {
        if (packed_frequencies_ != nullptr) unpack_frequencies();
        return frequencies_.data();
    }

    /// The positions of the block's posting `index`, padded and valid until the next call. The index must have
    /// positions, and within a block each call must ask for a later posting than the last.
    [[nodiscard]] std::span<const std::uint32_t> positions(std::uint32_t index);

private:
    void load_tail(std::uint64_t offset, std::uint32_t previous);
    void unpack_frequencies();
    void load_positions_block();

    TermInfo term_;
    const char* skips_ = nullptr;
    std::uint32_t count_ = 0;
    unsigned frequency_width_ = 0;
    const char* packed_frequencies_ = nullptr;  // null once they are unpacked
    std::array<std::uint32_t, block_size + 16> documents_;
    std::array<std::uint32_t, block_size> frequencies_;

    // The positions of posting `next_posting_` start `position_index_` values after the block at `position_offset_`.
    std::uint32_t next_posting_ = 0;
    std::uint64_t position_offset_ = 0;
    std::uint64_t position_index_ = 0;
    std::uint64_t loaded_position_offset_ = UINT64_MAX;
    const char* inline_positions_ = nullptr;
    std::array<std::uint32_t, block_size> position_gaps_;
    Buffer<std::uint32_t> positions_;
};

}  // namespace mpindex
