#include "index/impacts.hpp"

#include <algorithm>
#include <utility>

namespace mpindex {
namespace {

/// Grows with a pair's score under BM25 at a usual mean length. It only steers which pairs are joined.
std::uint64_t promise(Impact impact) {
    static constexpr auto inverse_lengths = [] {
        std::array<std::uint32_t, 256> inverses{};
        for (unsigned code = 0; code < 256; ++code) {
            inverses[code] = UINT32_MAX / (256 + decode_length(static_cast<std::uint8_t>(code)));
        }
        return inverses;
    }();
    return std::uint64_t{decode_length(impact.frequency)} * inverse_lengths[impact.length];
}

}  // namespace

void ImpactFinder::add_postings(const std::uint32_t* extra_frequencies, const std::uint8_t* lengths,
                                std::size_t count) {
    // Most postings have frequency 1. Taking their minimum apart keeps them from queueing on one table entry.
    std::uint8_t shortest = none;
    for (std::size_t i = 0; i < count; ++i) shortest = std::min(shortest, lengths[i]);
    add({1, shortest});

    std::array<std::uint8_t, 256> repeated;
    std::size_t repeats = 0;
    for (std::size_t i = 0; i < count; ++i) {
        repeated[repeats] = static_cast<std::uint8_t>(i);
        repeats += extra_frequencies[i] != 0;
    }
    for (std::size_t i = 0; i < repeats; ++i) {
        add({encode_rounding_up(extra_frequencies[repeated[i]] + 1), lengths[repeated[i]]});
    }
}

Impacts ImpactFinder::take() {
    std::array<Impact, 256> front;
    std::size_t count = 0;
    std::uint8_t shortest = none;
    for (std::uint8_t frequency = highest_; frequency > 0; --frequency) {
        const std::uint8_t length = std::exchange(shortest_[frequency], none);
        front[count] = {frequency, length};
        count += length < shortest;
        shortest = std::min(shortest, length);
    }
    highest_ = 0;

    // Two neighbours are bounded by the frequency of one with the length of the other. Join those that gain least.
    Impacts impacts;
    for (; count > impacts.size(); --count) {
        std::uint64_t least = UINT64_MAX;
        for (std::size_t i = 0; i + 1 < count; ++i) {
            least = std::min(least, promise({front[i].frequency, front[i + 1].length}) << 8 | i);
        }
        const std::size_t joined = least & 0xFF;
        front[joined + 1].frequency = front[joined].frequency;
        std::copy(front.begin() + joined + 1, front.begin() + count, front.begin() + joined);
    }
    for (std::size_t i = 0; i < impacts.size(); ++i) impacts[i] = front[std::min(i, count - 1)];
    return impacts;
}

}  // namespace mpindex
