#pragma once

#include <memory>

#include "index/index_reader.hpp"
#include "search/checkpoint.hpp"
#include "search/matcher.hpp"
#include "search/term_pattern.hpp"

namespace mpindex {

/// Gives `score` to each document whose field has a term of the pattern; null if there is none. It takes a bit per
/// document, however many terms there are.
[[nodiscard]] std::unique_ptr<Matcher> match_pattern(const SliceReader& slice, std::uint32_t field,
                                                     const TermPattern& pattern, float score, Checkpoint checkpoint);

/// Gives `score` to each document whose number or date lies in the range.
[[nodiscard]] std::unique_ptr<Matcher> match_range(const SliceReader& slice, std::uint32_t field, NumberBounds range,
                                                   float score);

/// Gives every document a score of 0.
[[nodiscard]] std::unique_ptr<Matcher> match_everything();

}  // namespace mpindex
