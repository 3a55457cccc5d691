#pragma once

#include <optional>

#include "mpindex/analysis.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// The stretch of `text` with the most different matching words, as Index::snippet describes it.
[[nodiscard]] std::string make_snippet(std::string_view text, const std::optional<QueryNode>& query, Analyzer& analyzer,
                                       std::string_view open, std::string_view close);

}  // namespace mpindex
