#pragma once

#include "mpindex/index.hpp"
#include "search/plan.hpp"

namespace mpindex {

/// The plan must have a ranking.
[[nodiscard]] std::vector<Hit> find_best(const Plan& plan, const SearchOptions& options, Accumulators& accumulators);

/// The plan must have no ranking. The occurrences mean something only if it is one term or one exact phrase.
[[nodiscard]] MatchCount count_matches(const Plan& plan, std::size_t max_ids, Accumulators& accumulators);

}  // namespace mpindex
