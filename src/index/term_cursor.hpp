#pragma once

#include <optional>

#include "index/segment_file.hpp"

namespace mpindex {

/// A term's dictionary entry: its statistics in one slice, and where its lists are.
struct TermInfo {
    const SegmentFile* segment = nullptr;
    PostingsLevel level = PostingsLevel::positions;
    std::uint32_t documents = 0;
    std::uint64_t occurrences = 0;       ///< the sum of the frequencies, which are 1 where the index keeps none
    Impacts impacts{};                   ///< only if the list has a full block
    const char* inline_lists = nullptr;  ///< the postings and then the positions, if the entry holds them
    std::uint64_t postings_offset = 0;
    std::uint64_t postings_bytes = 0;
    std::uint64_t skips_offset = 0;
    std::uint64_t positions_offset = 0;
    std::uint64_t positions_bytes = 0;

    /// How many skip entries the list has: none without a full block, else one per block and one for a tail.
    [[nodiscard]] std::uint32_t skips() const;
};

/// Walks the keys of a segment's terms in byte order. It starts before the first. Damage throws CorruptFile.
class TermCursor {
public:
    TermCursor(const SegmentFile& segment, PostingsLevel level);

    /// These return false if no term is left. `seek` goes to the first term that is not before `wanted`.
    [[nodiscard]] bool next();
    [[nodiscard]] bool seek(std::string_view wanted);

    /// Padded, and valid until the cursor moves.
    [[nodiscard]] std::string_view term() const { return term_.view(); }
    [[nodiscard]] const TermInfo& info() const { return info_; }

private:
    void open_block(std::uint64_t block);
    void read_counts();
    void read_version_1_counts();

    TermInfo info_;
    Bytes term_;
    std::uint64_t blocks_;
    bool is_version_1_;
    std::uint64_t next_block_ = 0;
    const char* at_ = nullptr;
    const char* block_end_ = nullptr;
};

}  // namespace mpindex
