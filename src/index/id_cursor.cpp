#include "index/id_cursor.hpp"

#include <algorithm>

#include "codec/patched_block.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t id_hashes = std::uint64_t{1} << 48;

}  // namespace

IdCursor::IdCursor(const SegmentFile& segment, std::uint64_t range, std::uint64_t ranges)
    : segment_(&segment),
      packed_blocks_(segment.count<IdIndexEntry>(Section::id_index)),
      plain_ids_(segment.count<IdEntry>(Section::ids)),
      end_hash_((range + 1) * (id_hashes / ranges)) {
    start_at(range * (id_hashes / ranges));
}

std::uint64_t IdCursor::last_hash_of(std::uint64_t block) const {
    if (block < packed_blocks_) return segment_->at<IdIndexEntry>(Section::id_index, block).last_hash;
    return segment_->at<IdEntry>(Section::ids, std::min(plain_ids_, (block - packed_blocks_ + 1) * block_size) - 1)
        .hash;
}

void IdCursor::unpack(std::uint64_t block) {
    auto [hash, offset] = segment_->at<IdIndexEntry>(Section::id_index, block);
    std::array<std::array<std::uint32_t, block_size>, 3> parts;
    for (auto& part : parts) {
        const std::size_t bytes = patched_block_bytes(segment_->read(Section::id_blocks, offset, 2));
        get_patched_block(segment_->read(Section::id_blocks, offset, bytes), part.data());
        offset += bytes;
    }
    const auto& [high_steps, lows, documents] = parts;
    entries_.resize(block_size);
    std::uint64_t high = hash >> id_low_bits;
    for (std::size_t i = block_size; i-- > 0;) {
        high -= high_steps[i];
        entries_[i] = {high << id_low_bits | lows[i], documents[i]};
    }
}

void IdCursor::load_block(std::uint64_t block) {
    block_ = block;
    at_ = 0;
    if (block < packed_blocks_) return unpack(block);
    const std::uint64_t first = std::min(plain_ids_, (block - packed_blocks_) * block_size);
    entries_.resize(std::min<std::uint64_t>(block_size, plain_ids_ - first));
    const std::size_t bytes = entries_.size() * sizeof(IdEntry);
    std::copy_n(segment_->read(Section::ids, first * sizeof(IdEntry), bytes), bytes,
                reinterpret_cast<char*>(entries_.data()));
}

void IdCursor::start_at(std::uint64_t hash) {
    const std::uint64_t blocks = packed_blocks_ + (plain_ids_ + block_size - 1) / block_size;
    load_block(first_not_before(block_, blocks, [&](std::uint64_t block) { return last_hash_of(block) < hash; }));
    at_ = first_not_before(0, entries_.size(), [&](std::uint64_t i) { return entries_[i].hash < hash; });
}

void IdCursor::seek(std::uint64_t hash) {
    if (entries_.empty()) return;
    if (entries_.back().hash < hash) return start_at(hash);
    at_ = first_not_before(at_, entries_.size(), [&](std::uint64_t i) { return entries_[i].hash < hash; });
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
