#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/length_code.hpp"
#include "index/format.hpp"

namespace mpindex {

/// Finds the few (frequency, length) pairs that bound the score of every posting given to it.
class ImpactFinder {
public:
    ImpactFinder() { shortest_.fill(none); }

    void add(Impact impact) {
        shortest_[impact.frequency] = std::min(shortest_[impact.frequency], impact.length);
        highest_ = std::max(highest_, impact.frequency);
    }

    /// `extra_frequencies` are the frequencies less one. Takes at most a block at a time.
    void add_postings(const std::uint32_t* extra_frequencies, const std::uint8_t* lengths, std::size_t count);

    /// The bound of all that was added, by falling frequency; unused places repeat the last. Starts afresh.
    [[nodiscard]] Impacts take();

private:
    static constexpr std::uint8_t none = 255;  // a length that no document reaches

    std::array<std::uint8_t, 256> shortest_{};
    std::uint8_t highest_ = 0;
};

}  // namespace mpindex
