#pragma once

#include <memory>
#include <string_view>

#include "index/index_reader.hpp"
#include "search/matcher.hpp"

namespace mpindex {

/// Gives `score` to each document that has a term starting with `prefix`; null if there is none. It takes a bit per
/// document, however many terms there are.
[[nodiscard]] std::unique_ptr<Matcher> match_prefix(const SliceReader& slice, PostingsLevel level,
                                                    std::string_view prefix, double score);

/// Gives every document a score of 0.
[[nodiscard]] std::unique_ptr<Matcher> match_everything();

}  // namespace mpindex
