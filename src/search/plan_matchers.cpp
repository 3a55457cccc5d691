// The matchers that carry a plan out in one slice.

#include <algorithm>

#include "search/combined_matcher.hpp"
#include "search/exact_matcher.hpp"
#include "search/filtered_matcher.hpp"
#include "search/group_matcher.hpp"
#include "search/phrase_matcher.hpp"
#include "search/plan.hpp"
#include "search/set_matcher.hpp"

namespace mpindex {

std::unique_ptr<Matcher> Plan::terms_matcher(const PlanNode& node, std::size_t slice) const {
    const std::span<const TermInfo> lists = lists_in(node, slice);
    if (std::ranges::count(lists, 0, &TermInfo::documents) > 0) return nullptr;
    const SliceReader& reader = index_.slices()[slice];
    SliceScoring scoring{{}, reader.size(), node.scorer.get(), has_bounds_ && node.scorer, node.counts};
    if (node.scorer) scoring.lengths = node.scorer->lengths_in(reader.documents(), node.field);
    if (lists.size() == 1) return std::make_unique<TermMatcher>(lists[0], scoring);
    return std::make_unique<PhraseMatcher>(*node.query, lists, scoring);
}

std::unique_ptr<Matcher> Plan::group_matcher(const PlanNode& node, std::size_t slice, Accumulators& accumulators,
                                             std::size_t depth) const {
    std::vector<GroupMatcher::Clause> clauses;
    clauses.reserve(node.clauses.size());
    if (node.clauses[0].role == ClauseRole::excluded) clauses.push_back({match_everything(), ClauseRole::required});
    for (const PlanNode& clause : node.clauses) {
        if (clause.role == ClauseRole::excluded && clauses.empty()) return nullptr;
        if (auto part = node_matcher(clause, slice, accumulators, depth + 1)) {
            clauses.push_back({std::move(part), clause.role});
        } else if (clause.role == ClauseRole::required) {
            return nullptr;
        }
    }
    if (clauses.empty()) return nullptr;
    if (clauses.size() == 1) return std::move(clauses[0].matcher);
    while (accumulators.size() <= depth) accumulators.emplace_back();
    return std::make_unique<GroupMatcher>(std::move(clauses), accumulators[depth]);
}

std::unique_ptr<Matcher> Plan::node_matcher(const PlanNode& node, std::size_t slice, Accumulators& accumulators,
                                            std::size_t depth) const {
    if (node.cost == 0) return nullptr;
    const QueryNode& query = *node.query;
    const SliceReader& reader = index_.slices()[slice];
    if (node.clauses.empty()) {
        if (query.kind == QueryNode::Kind::range)
            return match_range(reader, node.field, {query.low, query.high}, query.weight);
        if (query.kind == QueryNode::Kind::exact) {
            const float each = node.counts ? 1 : query.weight * weight_of(node.field);
            return match_exact(reader, index_.settings(), node.field, *query.exact, each, checkpoint_);
        }
        if (query.kind != QueryNode::Kind::pattern) return terms_matcher(node, slice);
        return match_pattern(reader, node.field, *query.pattern, query.weight * weight_of(node.field), checkpoint_);
    }
    std::unique_ptr<Matcher> group = group_matcher(node, slice, accumulators, depth);
    if (!group || !node.combines_fields) return group;
    std::vector<CombinedMatcher::WeightedLengths> fields;
    for (std::uint32_t field = 0; field < weights_.size(); ++field) {
        if (weights_[field] > 0) fields.push_back({reader.documents().norms(field).data(), weights_[field]});
    }
    return std::make_unique<CombinedMatcher>(std::move(group), std::move(fields), *node.scorer);
}

std::unique_ptr<Matcher> Plan::filter_matcher(std::size_t slice, Accumulators& accumulators) const {
    return filter_ ? node_matcher(*filter_, slice, accumulators, 0) : nullptr;
}

std::unique_ptr<Matcher> Plan::matcher(const PlanNode& node, std::size_t slice, Accumulators& accumulators) const {
    std::unique_ptr<Matcher> query = node_matcher(node, slice, accumulators, 0);
    if (!query || !filter_) return query;
    std::unique_ptr<Matcher> filter = filter_matcher(slice, accumulators);
    if (!filter) return nullptr;
    return std::make_unique<FilteredMatcher>(std::move(query), std::move(filter));
}

}  // namespace mpindex
