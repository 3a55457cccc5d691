#include "search/combined_matcher.hpp"

namespace mpindex {

double CombinedMatcher::bound_for(double frequency) const {
    // A bound was summed in another order than the frequencies, so it may have been rounded the other way.
    constexpr double rounding = 1 + 1e-6;
    return frequency > 0 ? scorer_.score_of(static_cast<float>(frequency * rounding), 0) : 0;
}

double CombinedMatcher::score_of(std::uint32_t document, double frequency) const {
    constexpr float longest = 2e9F;
    float length = 0;
    for (const auto [lengths, weight] : fields_)
        length += weight * static_cast<float>(decode_length(lengths[document]));
    const auto halves = static_cast<std::uint32_t>(2 * std::min(length, longest));
    return scorer_.score_of(static_cast<float>(frequency), encode_length((halves + 1) / 2));
}

void CombinedMatcher::collect(DocumentWindow window, double floor, Matches& out) {
    out.resize(0);
    if (floor > 0 && bound(window) < floor) return;
    frequencies_->collect(window, no_floor, out);
    for (std::size_t i = 0; i < out.size(); ++i) out.scores[i] = score_of(out.documents[i], out.scores[i]);
    out.keep_from(floor);
}

void CombinedMatcher::probe(const Matches& candidates, double /*floor*/, Found& out) {
    frequencies_->probe(candidates, no_floor, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
        out.scores[i] = score_of(candidates.documents[out.documents[i]], out.scores[i]);
    }
}

}  // namespace mpindex
