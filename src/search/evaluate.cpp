#include "search/evaluate.hpp"

#include <algorithm>
#include <numeric>

#include "search/top_hits.hpp"

namespace mpindex {
namespace {

/// Calls `visit(slice, matches)` for each window with live matches of `node` that reach `floor()`.
/// The floor rises only between windows, so they start at `size` documents and grow.
template <class Floor, class Visit>
void for_each_window(const Plan& plan, const PlanNode& node, Accumulators& accumulators, std::uint32_t size,
                     Floor floor, Visit visit) {
    Matches matches;
    for (const std::size_t number : plan.slice_numbers()) {
        const SliceReader& slice = plan.index().slices()[number];
        const std::unique_ptr<Matcher> matcher = plan.matcher(node, number, accumulators);
        for (DocumentWindow window; matcher && window.end < slice.size();
             size = std::min(2 * size, DocumentWindow::max_size)) {
            window.begin = matcher->first_from(window.end, floor());
            if (window.begin >= slice.size()) break;
            window.end = window.begin + std::min(size, slice.size() - window.begin);
            matcher->collect(window, floor(), matches);
            if (!slice.deletions().empty()) {
                matches.keep_if([&](std::size_t i) { return !slice.is_deleted(matches.documents[i]); });
            }
            if (!matches.empty()) visit(slice, matches);
        }
    }
}

void gather(const Plan& plan, const PlanNode& node, bool prune, Accumulators& accumulators, TopHits& best) {
    constexpr std::uint32_t first_window = 256;
    for_each_window(
        plan, node, accumulators, first_window, [&] { return prune ? best.floor() : no_floor; },
        [&](const SliceReader& slice, const Matches& matches) { best.add(slice.info().base, matches); });
}

/// A clause that is cheap to search alone, and whose k-th best score the whole query is sure to reach. Starting from
/// that score spares reading common terms in full until the first good documents happen to come.
const PlanNode* find_scout(const PlanNode& root, std::size_t k) {
    const auto is_optional = [](const PlanNode& clause) { return clause.role == ClauseRole::optional; };
    if (root.combines_fields || !std::ranges::all_of(root.clauses, is_optional)) return nullptr;
    const auto scout = std::ranges::find_if(root.clauses, [&](const PlanNode& clause) { return clause.cost >= k; });
    if (scout == root.clauses.end() || scout->query->terms.size() != 1 || scout->cost > root.cost / 4) return nullptr;
    return &*scout;
}

}  // namespace

std::vector<Hit> find_best(const Plan& plan, const SearchOptions& options, Accumulators& accumulators) {
    if (options.k == 0) return {};
    const bool prune = plan.has_bounds() && !options.exhaustive;
    float threshold = -std::numeric_limits<float>::infinity();
    if (const PlanNode* scout = prune ? find_scout(plan.root(), options.k) : nullptr) {
        TopHits scouted(plan.index(), options.k);
        gather(plan, *scout, prune, accumulators, scouted);
        threshold = scouted.tighten();
    }
    TopHits best(plan.index(), options.k, threshold);
    gather(plan, plan.root(), prune, accumulators, best);
    return best.take();
}

void for_each_match(const Plan& plan, Accumulators& accumulators,
                    const std::function<void(const SliceReader&, const Matches&)>& visit) {
    for_each_window(
        plan, plan.root(), accumulators, DocumentWindow::max_size, [] { return no_floor; }, std::cref(visit));
}

MatchCount count_matches(const Plan& plan, std::size_t max_ids, Accumulators& accumulators) {
    const PlanNode& root = plan.root();
    if (root.statistics.terms.size() == 1 && max_ids == 0 && !plan.has_filter()) {
        return {root.cost, root.counts ? static_cast<std::uint64_t>(root.statistics.terms[0].occurrences) : 0};
    }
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
