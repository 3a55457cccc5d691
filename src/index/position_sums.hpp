#pragma once

#include <span>

#include "index/postings_cursor.hpp"

namespace mpindex {

/// The positions of many postings of one list, as one running sum over their gaps. That costs less for each posting
/// than `PostingsCursor::positions` does, and all of them can be read at any time.
class PositionSums {
public:
    /// A posting's positions are the sums from `begin` to `end`, each less the one before `begin`, modulo 2^32.
    struct Range {
        std::uint32_t begin = 1;
        std::uint32_t end = 1;
    };

    void clear() {
        sums_.assign(1, 0);
        summed_offset_ = UINT64_MAX;
    }

    /// In place of `cursor.positions` for the first `count` finds in its block: sets `ranges` at their indexes. Between
    /// two calls of `clear`, the cursor must stay the same.
    void add(PostingsCursor& cursor, Finds finds, std::size_t count, Range* ranges) {
        const std::uint32_t* const before = cursor.running_counts_.data();
        for (std::size_t i = 0; i < count;) {
            const std::uint32_t place = finds.places[i];
            const Range range = ranges[finds.indexes[i++]] = add_one(cursor, cursor.pass_to(place));
            if (!cursor.has_running_counts_) continue;
            // Later postings are often summed already, and the cursor can pass over them when it next moves.
            const std::uint32_t origin = range.begin - before[place];
            for (const std::uint32_t end = size(); i < count && origin + before[finds.places[i] + 1] <= end; ++i) {
                ranges[finds.indexes[i]] = {origin + before[finds.places[i]], origin + before[finds.places[i] + 1]};
            }
        }
    }

    /// They are padded as a Buffer is.
    [[nodiscard]] const std::uint32_t* data() const { return sums_.data(); }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(sums_.size()); }

private:
    Range add_one(PostingsCursor& cursor, std::uint32_t frequency) {
        Range range;
        for (std::uint32_t left = frequency; left > 0;) {
            if (cursor.position_index_ >= block_size || cursor.position_offset_ != summed_offset_) {
                cursor.load_positions_block();
                append_sums(&cursor.position_gaps_[cursor.position_index_], block_size - cursor.position_index_);
                summed_offset_ = cursor.position_offset_;
            }
            const auto unread = static_cast<std::uint32_t>(block_size - cursor.position_index_);
            const std::uint32_t some = std::min(left, unread);
            range.end = size() - unread + some;
            cursor.position_index_ += some;
            left -= some;
        }
        range.begin = range.end - frequency;
        return range;
    }

    void append_sums(const std::uint32_t* gaps, std::size_t count) {
        std::uint32_t* const out = sums_.room(count);
        Lanes carry = Lanes{} + out[-1];
        for (std::size_t i = 0; i < count; i += 8) {
            const Lanes low = running_sums(load<Lanes>(gaps + i));
            const Lanes high = running_sums(load<Lanes>(gaps + i + 4)) + last_lane(low);
            store(store(reinterpret_cast<char*>(out + i), low + carry), high + carry);
            carry += last_lane(high);
        }
        sums_.set_end(out + count);
    }

    Buffer<std::uint32_t> sums_;                // they end with those of a block
    std::uint64_t summed_offset_ = UINT64_MAX;  // of that block
};

}  // namespace mpindex
