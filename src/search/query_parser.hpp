#pragma once

#include <optional>

#include "mpindex/analysis.hpp"
#include "mpindex/query.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// Parts that give no term, such as stop words, drop out; if nothing is left to look for there is no tree. Repeats
/// within a group become one clause of greater weight. Throws QueryError.
[[nodiscard]] std::optional<QueryNode> parse_query(const Query& query, Analyzer& analyzer,
                                                   const IndexSettings& settings);

}  // namespace mpindex
