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

    [[nodiscard]] bool done() const { return at_ == end_; }
    [[nodiscard]] IdEntry entry() const { return entry_at(at_); }
    [[nodiscard]] bool is_at(std::uint64_t hash) const { return !done() && entry().hash == hash; }
    void next() { ++at_; }

    /// Moves forward to the first id whose 48-bit hash is not below `hash`.
    void seek(std::uint64_t hash) { at_ = first_from(hash); }

private:
    [[nodiscard]] IdEntry entry_at(std::uint64_t index) const { return segment_->at<IdEntry>(Section::ids, index); }
    [[nodiscard]] std::uint64_t first_from(std::uint64_t hash) const;

    const SegmentFile* segment_;
    std::uint64_t at_ = 0;
    std::uint64_t end_;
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
