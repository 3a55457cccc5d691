#pragma once

#include <array>
#include <bit>
#include <utility>

#include "search/matcher.hpp"

namespace mpindex {

/// Sums the scores of several lists of matches in one window. It is large, and empty after each `take`, so it is made
/// once and used again.
class Accumulator {
public:
    static constexpr std::uint32_t max_window = 1 << 14;

    void add(DocumentWindow window, const Matches& matches) {
        for (std::size_t i = 0, size = matches.size(); i < size; ++i) {
            const std::uint32_t slot = matches.documents[i] - window.begin;
            sums_[slot] += matches.scores[i];
            used_[slot / 64] |= std::uint64_t{1} << slot % 64;
        }
        added_ += matches.size();
    }

    /// Sets `out` to the documents whose sums reach the floor.
    void take(DocumentWindow window, double floor, Matches& out) {
        out.resize(0);
        const std::size_t most = std::min<std::size_t>(std::exchange(added_, 0), max_window);
        std::uint32_t* const documents = out.documents.room(most);
        double* const scores = out.scores.room(most);
        std::size_t kept = 0;
        for (std::uint32_t first = 0; first < window.end - window.begin; first += 64) {
            for (std::uint64_t bits = std::exchange(used_[first / 64], 0); bits != 0; bits &= bits - 1) {
                const std::uint32_t slot = first + static_cast<std::uint32_t>(std::countr_zero(bits));
                const double sum = std::exchange(sums_[slot], 0);
                documents[kept] = window.begin + slot;
                scores[kept] = sum;
                kept += sum >= floor;
            }
        }
        out.resize(kept);
    }

private:
    std::array<double, max_window> sums_{};
    std::array<std::uint64_t, max_window / 64> used_{};
    std::size_t added_ = 0;
};

}  // namespace mpindex
