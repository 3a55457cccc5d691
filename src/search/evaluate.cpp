#include "search/evaluate.hpp"

#include <algorithm>
#include <numeric>

#include "search/list_counting.hpp"
#include "search/top_hits.hpp"
#include "search/union_ranker.hpp"
#include "search/windows.hpp"

namespace mpindex {
namespace {

/// Calls `visit(matches)` for each window of the slice with live matches that reach `floor()`.
template <class Floor, class Visit>
void for_each_window(const Plan& plan, Matcher& matcher, const SliceReader& slice, std::size_t first_matches,
                     Floor floor, Visit visit) {
    Matches matches;
    for (Windows windows(matcher, slice.size(), first_matches, plan.checkpoint()); windows.next(floor());) {
        matcher.collect(*windows, floor(), matches);
        if (!slice.deletions().empty()) {
            matches.keep_if([&](std::size_t i) { return !slice.is_deleted(matches.documents[i]); });
        }
        if (!matches.empty()) visit(matches);
    }
}

}  // namespace

std::vector<Hit> find_best(const Plan& plan, const SearchOptions& options, Accumulators& accumulators) {
    if (options.k == 0) return {};
    const bool prunes = plan.has_bounds() && !options.exhaustive;
    TopHits best(plan.index(), options.k);
    for (const std::size_t number : plan.slice_numbers()) {
        if (prunes && suits_union_ranker(plan)) {
            rank_union(plan, number, accumulators, best);
        } else if (const std::unique_ptr<Matcher> matcher = plan.matcher(plan.root(), number, accumulators)) {
            const SliceReader& slice = plan.index().slices()[number];
            if (prunes) best.expect_up_to(matcher->highest());
            for_each_window(
                plan, *matcher, slice, options.k, [&] { return prunes ? best.floor() : no_floor; },
                [&](const Matches& matches) { best.add(slice.info().base, matches); });
        }
    }
    return best.take();
}

void for_each_match(const Plan& plan, Accumulators& accumulators,
                    const std::function<void(const SliceReader&, const Matches&)>& visit) {
    for (const std::size_t number : plan.slice_numbers()) {
        const std::unique_ptr<Matcher> matcher = plan.matcher(plan.root(), number, accumulators);
        if (!matcher) continue;
        const SliceReader& slice = plan.index().slices()[number];
        for_each_window(
            plan, *matcher, slice, SIZE_MAX, [] { return no_floor; },
            [&](const Matches& matches) { visit(slice, matches); });
    }
}

MatchCount count_matches(const Plan& plan, std::size_t max_ids, Accumulators& accumulators) {
    const PlanNode& root = plan.root();
    if (root.statistics.terms.size() == 1 && max_ids == 0 && !plan.has_filter()) {
        return {root.cost, root.counts ? static_cast<std::uint64_t>(root.statistics.terms[0].occurrences) : 0};
    }
    if (const auto documents = max_ids == 0 ? count_by_terms(plan) : std::nullopt) return {*documents};
    MatchCount count;
    IdReader ids(plan.index());
    for_each_match(plan, accumulators, [&](const SliceReader& slice, const Matches& matches) {
        count.documents += matches.size();
        if (root.counts) {
            count.occurrences += static_cast<std::uint64_t>(std::reduce(matches.scores.begin(), matches.scores.end()));
        }
        for (std::size_t i = 0; i < matches.size() && count.ids.size() < max_ids; ++i) {
            count.ids.emplace_back(ids.id(slice.info().base + matches.documents[i]));
        }
    });
    return count;
}

}  // namespace mpindex
