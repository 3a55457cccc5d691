#pragma once

#include <span>
#include <vector>

#include "index/segment_file.hpp"

namespace mpindex {

/// Walks a segment's ids by hash, and equal hashes by document. Damage throws CorruptFile.
class IdCursor {
public:
    /// Stands on the first id that belongs to `range` of `ranges`, and ends after the last.
    explicit IdCursor(const SegmentFile& segment, std::uint64_t range = 0, std::uint64_t ranges = 1);

    [[nodiscard]] bool done() const { return at_ == entries_.size() || entries_[at_].hash >= end_hash_; }
    [[nodiscard]] IdEntry entry() const { return entries_[at_]; }
    [[nodiscard]] bool is_at(std::uint64_t hash) const { return !done() && entry().hash == hash; }
    void next() {
        if (++at_ == entries_.size()) load_block(block_ + 1);
    }

    /// Moves forward to the first id whose 48-bit hash is not below `hash`.
    void seek(std::uint64_t hash);

private:
    /// The ids that are not packed follow the last block, as many as a block at a time.
    void load_block(std::uint64_t block);
    void start_at(std::uint64_t hash);
    void unpack(std::uint64_t block);
    [[nodiscard]] std::uint64_t last_hash_of(std::uint64_t block) const;

    const SegmentFile* segment_;
    std::uint64_t packed_blocks_;
    std::uint64_t plain_ids_;
    std::uint64_t end_hash_;
    std::uint64_t block_ = 0;
    std::vector<IdEntry> entries_;
    std::size_t at_ = 0;
};

/// Orders the ids of several cursors by hash, and equal hashes by cursor.
class IdMerger {
public:
    explicit IdMerger(std::span<IdCursor> cursors);

    [[nodiscard]] bool done() const { return heads_.empty(); }

    /// The first id, and the number of its cursor.
    [[nodiscard]] IdEntry top() const { return heads_[0].entry; }
    [[nodiscard]] std::size_t index() const { return heads_[0].cursor; }

    void pop();

private:
    struct Head {
        IdEntry entry;
        std::size_t cursor;
    };

    static bool is_later(const Head& left, const Head& right);

    std::span<IdCursor> cursors_;
    std::vector<Head> heads_;  // a heap
};

}  // namespace mpindex
