#pragma once

#include "mpindex/index.hpp"
#include "search/plan.hpp"

namespace mpindex {

/// The plan must have a ranking.
[[nodiscard]] std::vector<Hit> find_best(const Plan& plan, const SearchOptions& options, Accumulators& accumulators);

/// Gives all live matches, some at a time, in document order.
void for_each_match(const Plan& plan, Accumulators& accumulators,
                    const std::function<void(const SliceReader&, const Matches&)>& visit);

/// The plan must have no ranking. The occurrences are 0 unless it counts them.
[[nodiscard]] MatchCount count_matches(const Plan& plan, std::size_t max_ids, Accumulators& accumulators);

}  // namespace mpindex
