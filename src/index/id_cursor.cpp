#include "index/id_cursor.hpp"

#include <algorithm>

namespace mpindex {

IdCursor::IdCursor(const SegmentFile& segment, std::uint64_t range, std::uint64_t ranges)
    : segment_(&segment), end_(segment.count<IdEntry>(Section::ids)) {
    const std::uint64_t width = (std::uint64_t{1} << 48) / ranges;
    if (range > 0) seek(range * width);
    if (range + 1 < ranges) end_ = first_from((range + 1) * width);
}

std::uint64_t IdCursor::first_from(std::uint64_t hash) const {
    return first_not_before(at_, end_, [&](std::uint64_t index) { return entry_at(index).hash < hash; });
}

IdMerger::IdMerger(std::span<IdCursor> cursors) : cursors_(cursors) {
    for (std::size_t i = 0; i < cursors.size(); ++i) {
        if (!cursors[i].done()) heads_.push_back({cursors[i].entry(), i});
    }
    std::ranges::make_heap(heads_, is_later);
}

bool IdMerger::is_later(const Head& left, const Head& right) {
    return left.entry.hash != right.entry.hash ? left.entry.hash > right.entry.hash : left.cursor > right.cursor;
}

void IdMerger::pop() {
    // Most indexes have one slice, and so need no heap.
    if (heads_.size() > 1) std::ranges::pop_heap(heads_, is_later);
    IdCursor& cursor = cursors_[heads_.back().cursor];
    cursor.next();
    if (cursor.done()) return heads_.pop_back();
    heads_.back().entry = cursor.entry();
    if (heads_.size() > 1) std::ranges::push_heap(heads_, is_later);
}

}  // namespace mpindex
