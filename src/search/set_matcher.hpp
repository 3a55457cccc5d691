#pragma once

#include <memory>

#include "index/index_reader.hpp"
#include "search/matcher.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// Gives the prefix's weight to each document that matches it; null if there is none. It takes a bit per
/// document, however many terms there are.
[[nodiscard]] std::unique_ptr<Matcher> match_prefix(const SliceReader& slice, PostingsLevel level,
                                                    const QueryNode& prefix);

/// Gives every document a score of 0.
[[nodiscard]] std::unique_ptr<Matcher> match_everything();

}  // namespace mpindex
