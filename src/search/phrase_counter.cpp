#include "search/phrase_counter.hpp"

#include <algorithm>
#include <array>

#include "codec/lanes.hpp"

namespace mpindex {

std::uint32_t PhraseCounter::read_positions(PostingsCursor& cursor, std::uint32_t first) {
    constexpr std::uint32_t enough_sums = 4096;
    std::array<std::uint32_t, block_size + 1> indexes;
    std::array<std::uint32_t, block_size + 1> places;
    sums_.clear();
    while (first < documents_.size() && sums_.size() < enough_sums) {
        if (!cursor.seek_block(documents_[first])) return static_cast<std::uint32_t>(documents_.size());
        cursor.prefetch_positions();
        const auto rest = std::span<const std::uint32_t>(documents_).subspan(first);
        const std::uint32_t wanted = cursor.count_within(rest);
        const std::size_t found = cursor.find(cursor.block(), rest.first(wanted), {indexes.data(), places.data()});
        sums_.add(cursor, {indexes.data(), places.data()}, found, &ranges_[first]);
        first += wanted;
    }
    return first;
}

void PhraseCounter::add_anchors(std::uint32_t first, std::uint32_t end) {
    static_assert(buffer_padding >= 2 * sizeof(Lanes));
    const std::uint32_t* const sums = sums_.data();
    const PositionSums::Range* const ranges = ranges_.data();
    std::uint32_t* owners = owners_.room(sums_.size());
    std::uint32_t* positions = positions_.room(sums_.size());
    for (std::uint32_t document = first; document < end; ++document) {
        const PositionSums::Range range = ranges[document];
        const std::uint32_t* const own = sums + range.begin;
        const std::uint32_t base = own[-1];
        const std::uint32_t count = range.end - range.begin;
        const Lanes owner = Lanes{} + document;
        std::uint32_t done = 0;
        do {
            store(store(reinterpret_cast<char*>(owners + done), owner), owner);
            store(store(reinterpret_cast<char*>(positions + done), load<Lanes>(own + done) - base),
                  load<Lanes>(own + done + 4) - base);
        } while ((done += 8) < count);
        owners += count;
        positions += count;
    }
    owners_.set_end(owners);
    positions_.set_end(positions);
}

std::size_t PhraseCounter::keep_anchors(std::size_t first, std::size_t end, std::int64_t shift, std::size_t kept) {
    const std::uint32_t* const sums = sums_.data();
    const PositionSums::Range* const ranges = ranges_.data();
    std::uint32_t* const owners = owners_.data();
    std::uint32_t* const positions = positions_.data();
    // Testing comes first and moving after, since a store to a place that depends on the tests would hold up the loads.
    std::uint32_t reached = 0;
    for (; first < end; first += 64) {
        const std::size_t count = std::min<std::size_t>(64, end - first);
        std::array<std::uint8_t, 64> holds;
        for (std::size_t i = 0; i < count; ++i) {
            const PositionSums::Range range = ranges[owners[first + i]];
            const std::uint32_t base = sums[range.begin - 1];
            const std::int64_t wanted = positions[first + i] + shift;
            reached = std::max(reached, range.begin);
            while (reached + 8 < range.end && std::int64_t{sums[reached + 7] - base} < wanted) reached += 8;
            const auto left = static_cast<int>(range.end - reached);
            const auto sum = static_cast<std::uint32_t>(base + wanted);
            const Lanes equal =
                (reinterpret_cast<Lanes>(load<Lanes>(sums + reached) == sum) & ~lanes_from(left)) |
                (reinterpret_cast<Lanes>(load<Lanes>(sums + reached + 4) == sum) & ~lanes_from(left - 4));
            const auto halves = load<std::array<std::uint64_t, 2>>(&equal);
            holds[i] = (halves[0] | halves[1]) != 0;
        }
        for (std::size_t i = 0; i < count; ++i) {
            owners[kept] = owners[first + i];
            positions[kept] = positions[first + i];
            kept += holds[i];
        }
    }
    return kept;
}

void PhraseCounter::start(std::span<const std::uint32_t> documents, PostingsCursor& cursor,
                          std::span<const std::int64_t> shifts) {
    documents_.clear();
    documents_.append(documents);
    ranges_.assign(documents.size(), {});
    owners_.clear();
    positions_.clear();
    for (std::uint32_t first = 0; first < documents.size();) {
        const std::uint32_t end = read_positions(cursor, first);
        const std::size_t before = owners_.size();
        add_anchors(std::exchange(first, end), end);
        for (const std::int64_t shift : shifts.subspan(1)) {
            owners_.resize(keep_anchors(before, owners_.size(), shift, before));
            positions_.resize(owners_.size());
        }
    }
    was_narrowed_ = shifts.size() > 1;
}

void PhraseCounter::drop_documents_without_anchors() {
    kept_.resize(documents_.size());
    std::uint32_t count = 0;
    std::uint32_t last = UINT32_MAX;
    for (std::uint32_t& owner : owners_) {
        count += std::exchange(last, owner) != owner;
        kept_[count - 1] = documents_[owner];
        owner = count - 1;
    }
    kept_.resize(count);
    documents_.swap(kept_);
}

void PhraseCounter::narrow(PostingsCursor& cursor, std::span<const std::int64_t> shifts) {
    if (owners_.empty()) return;
    if (std::exchange(was_narrowed_, true)) drop_documents_without_anchors();
    ranges_.assign(documents_.size(), {});
    std::size_t kept = 0;
    std::size_t next = 0;
    for (std::uint32_t first = 0; first < documents_.size();) {
        first = read_positions(cursor, first);
        const std::size_t end = std::lower_bound(owners_.begin() + next, owners_.end(), first) - owners_.begin();
        const std::size_t before = kept;
        kept = keep_anchors(std::exchange(next, end), end, shifts[0], before);
        for (const std::int64_t shift : shifts.subspan(1)) kept = keep_anchors(before, kept, shift, before);
    }
    owners_.resize(kept);
    positions_.resize(kept);
}

void PhraseCounter::finish(Matches& out) const {
    out.resize(std::min(owners_.size(), documents_.size()));
    std::size_t count = 0;
    std::uint32_t last = UINT32_MAX;
    std::uint32_t frequency = 0;
    for (const std::uint32_t owner : owners_) {
        const std::uint32_t is_new = std::exchange(last, owner) != owner;
        count += is_new;
        frequency = (frequency & (is_new - 1)) + 1;
        out.documents[count - 1] = documents_[owner];
        out.scores[count - 1] = frequency;
    }
    out.resize(count);
}

}  // namespace mpindex
