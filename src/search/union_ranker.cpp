#include "search/union_ranker.hpp"

#include "search/filtered_matcher.hpp"
#include "search/windows.hpp"

#include "base/thread_space.hpp"

namespace mpindex {
namespace {

constexpr std::size_t max_union_clauses = 12;

class UnionRanker {
public:
    UnionRanker(const SliceReader& slice, std::vector<std::unique_ptr<Matcher>> clauses, TopHits& best,
                Checkpoint checkpoint)
        : slice_(slice), clauses_(std::move(clauses)), best_(best), checkpoint_(checkpoint) {}

    /// `filter` may be null.
    void run(Matcher* filter) {
        best_.expect_up_to(highest_from(0));
        for (std::size_t lead = 0; lead < clauses_.size() && highest_from(lead) >= best_.floor(); ++lead) {
            if (lead > 0) {
                note_ranked();
                for (const auto& clause : std::span(clauses_).subspan(lead)) clause->restart();
            }
            if (filter == nullptr) {
                run_pass(lead, *clauses_[lead]);
            } else {
                filter->restart();
                FilteredMatcher filtered(*clauses_[lead], *filter);
                run_pass(lead, filtered);
            }
        }
    }

private:
    [[nodiscard]] double highest_from(std::size_t first) const {
        double sum = 0;
        for (const auto& clause : std::span(clauses_).subspan(first)) sum += clause->highest();
        return sum;
    }

    /// A later pass would find these again, with a part of their score.
    void note_ranked() {
        if (ranked_.empty()) return;
        if (unwanted_.empty()) unwanted_ = slice_.deletions();
        unwanted_.resize(slice_.size() / 8 + 1);
        for (const std::uint32_t document : ranked_) add_document(unwanted_, document);
        ranked_.clear();
    }

    void run_pass(std::size_t lead, Matcher& leader) {
        const std::string_view unwanted = unwanted_.empty() ? slice_.deletions() : unwanted_;
        const double most_from_others = highest_from(lead + 1);
        for (Windows windows(leader, slice_.size(), best_.k(), checkpoint_);
             windows.next(best_.floor() - most_from_others);) {
            for (std::size_t later = clauses_.size(); --later > lead;) {
                rests_[later] = rests_[later + 1] + clauses_[later]->bound(*windows);
            }
            leader.collect(*windows, best_.floor() - rests_[lead + 1], candidates_);
            if (!unwanted.empty()) {
                candidates_.keep_if([&](std::size_t i) { return !has_document(unwanted, candidates_.documents[i]); });
            }
            for (std::size_t later = lead + 1; later < clauses_.size() && !candidates_.empty(); ++later)
                add_scores(later);
            if (candidates_.empty()) continue;
            if (lead + 1 < clauses_.size()) {
                candidates_.keep_from(best_.floor());
                ranked_.append(candidates_.documents);
            }
            best_.add(slice_.info().base, candidates_);
        }
    }

    void add_scores(std::size_t clause) {
        best_.raise_by(candidates_);
        const double needed = best_.floor() - rests_[clause];
        if (needed > 0) candidates_.keep_from(needed);
        if (candidates_.empty()) return;
        clauses_[clause]->probe(candidates_, best_.floor() - rests_[clause + 1], found_);
        for (std::size_t i = 0; i < found_.size(); ++i) candidates_.scores[found_.documents[i]] += found_.scores[i];
    }

    const SliceReader& slice_;
    std::vector<std::unique_ptr<Matcher>> clauses_;
    std::array<double, max_union_clauses + 1> rests_{};  // the most that the clauses from each on add in the window
    TopHits& best_;
    Checkpoint checkpoint_;
    Matches& candidates_ = thread_space<Matches>();
    Found& found_ = thread_space<Found>();
    Buffer<std::uint32_t> ranked_;  // in this pass
    std::string unwanted_;          // the deleted documents and those of earlier passes, once there are such
};

}  // namespace

bool suits_union_ranker(const Plan& plan) {
    const PlanNode& root = plan.root();
    const auto is_optional = [](const PlanNode& clause) { return clause.role == ClauseRole::optional; };
    return !root.combines_fields && !root.clauses.empty() && root.clauses.size() <= max_union_clauses &&
           std::ranges::all_of(root.clauses, is_optional);
}

void rank_union(const Plan& plan, std::size_t slice, Accumulators& accumulators, TopHits& best) {
    std::vector<std::unique_ptr<Matcher>> clauses;
    clauses.reserve(plan.root().clauses.size());
    for (const PlanNode& clause : plan.root().clauses) {
        if (auto matcher = plan.node_matcher(clause, slice, accumulators, 0)) clauses.push_back(std::move(matcher));
    }
    if (clauses.empty()) return;
    const std::unique_ptr<Matcher> filter = plan.filter_matcher(slice, accumulators);
    if (plan.has_filter() && !filter) return;
    UnionRanker(plan.index().slices()[slice], std::move(clauses), best, plan.checkpoint()).run(filter.get());
}

}  // namespace mpindex
