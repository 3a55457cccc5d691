#pragma once

// Ranking a few optional clauses, rarest first. Each clause in turn leads a pass over the slice, in which the later
// ones only add their scores to its documents. The best documents nearly always hold a rare clause, so the first pass
// finds a high threshold, and the passes end as soon as the remaining clauses together cannot reach it. A partial score
// is a lower bound, so the threshold rises even before a common clause is first asked.

#include "search/plan.hpp"
#include "search/top_hits.hpp"

namespace mpindex {

/// With more clauses, asking each again in every pass costs more than adding all up in one.
[[nodiscard]] bool suits_union_ranker(const Plan& plan);

/// Adds the slice's live matches that may be among the best. The plan must have bounds.
void rank_union(const Plan& plan, std::size_t slice, Accumulators& accumulators, TopHits& best);

}  // namespace mpindex
