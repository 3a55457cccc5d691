#pragma once

#include <algorithm>

#include "search/checkpoint.hpp"
#include "search/matcher.hpp"

namespace mpindex {

/// Cuts a slice into windows by the matches to be expected in each, so that a rare term takes few.
/// A floor rises only between windows, so they start small and grow. It stands before the first.
class Windows {
public:
    /// `first_matches` is about how many must be seen before a floor can be set.
    Windows(Matcher& matcher, std::uint32_t slice_size, std::size_t first_matches, Checkpoint checkpoint)
        : matcher_(matcher),
          checkpoint_(checkpoint),
          slice_size_(slice_size),
          documents_per_match_(std::max(1.0, slice_size / std::max(1.0, static_cast<double>(matcher.most_matches())))),
          matches_(std::clamp(2 * static_cast<double>(first_matches), least_matches, most_matches)) {}

    /// Moves to the next window that may hold a match that reaches `floor`; false if there is none.
    [[nodiscard]] bool next(double floor) {
        if (window_.end >= slice_size_) return false;
        checkpoint_.pass();
        window_.begin = matcher_.first_from(window_.end, floor);
        if (window_.begin >= slice_size_) return false;
        window_.end =
            static_cast<std::uint32_t>(std::min<double>(slice_size_, window_.begin + matches_ * documents_per_match_));
        matches_ = std::min(2 * matches_, most_matches);
        return true;
    }

    [[nodiscard]] DocumentWindow operator*() const { return window_; }

private:
    static constexpr double least_matches = 256;
    static constexpr double most_matches = 8192;

    Matcher& matcher_;
    Checkpoint checkpoint_;
    std::uint32_t slice_size_;
    double documents_per_match_;
    double matches_;
    DocumentWindow window_;
};

}  // namespace mpindex
