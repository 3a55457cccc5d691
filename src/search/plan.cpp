#include "search/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "search/group_matcher.hpp"
#include "search/phrase_matcher.hpp"
#include "search/set_matcher.hpp"

namespace mpindex {
namespace {

std::uint64_t live_documents(const IndexReader& index) {
    std::uint64_t documents = 0;
    for (const SliceReader& slice : index.slices()) documents += slice.size() - slice.info().deleted;
    return documents;
}

void list_scored_words(PlanNode& node, std::vector<PlanNode*>& scored) {
    if (node.query->role == ClauseRole::excluded) return;
    if (node.query->kind == QueryNode::Kind::words && node.cost > 0) scored.push_back(&node);
    for (PlanNode& clause : node.clauses) list_scored_words(clause, scored);
}

}  // namespace

void require_positions(const IndexReader& index) {
    if (index.settings().postings == PostingsLevel::positions) return;
    throw Error(
        fmt::format("{} was built with --postings {}, and phrases need --postings positions; build it again with that, "
                    "or leave out the quotes",
                    index.folder().string(), name_of(index.settings().postings)));
}

Plan::Plan(const IndexReader& index, const QueryNode& query)
    : index_(index), documents_(live_documents(index)), root_(look_up(query)) {}

void Plan::look_up_words(PlanNode& node) const {
    const std::vector<QueryTerm>& terms = node.query->terms;
    if (terms.size() > 1) require_positions(index_);
    node.statistics = {std::vector<TermStatistics>(terms.size()), node.query->weight};
    node.lists.reserve(index_.slices().size() * terms.size());
    for (const SliceReader& slice : index_.slices()) {
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const TermInfo& list = node.lists.emplace_back(slice.find_term(terms[i].text).value_or(TermInfo{}));
            const ListCounts live = slice.deleted().remembered_live_counts(list);
            node.statistics.terms[i].documents += static_cast<double>(live.documents);
            node.statistics.terms[i].occurrences += static_cast<double>(live.occurrences);
        }
    }
    const TermStatistics rarest = std::ranges::min(node.statistics.terms, {}, &TermStatistics::documents);
    node.cost = static_cast<std::uint64_t>(rarest.documents);
}

PlanNode Plan::look_up(const QueryNode& query) const {
    PlanNode node{.query = &query, .cost = documents_};
    if (query.kind == QueryNode::Kind::words) look_up_words(node);
    if (query.kind != QueryNode::Kind::group) return node;
    if (query.clauses.empty()) return {.query = &query, .cost = 0};

    node.clauses.reserve(query.clauses.size());
    for (const QueryNode& clause : query.clauses) node.clauses.push_back(look_up(clause));
    std::ranges::sort(node.clauses, {},
                      [](const PlanNode& clause) { return std::tuple(clause.query->role, clause.cost, clause.query); });
    if (node.clauses[0].query->role == ClauseRole::required) {
        node.cost = node.clauses[0].cost;
    } else if (node.clauses[0].query->role == ClauseRole::optional) {
        node.cost = 0;
        for (const PlanNode& clause : node.clauses)
            node.cost += clause.query->role == ClauseRole::optional ? clause.cost : 0;
    }
    return node;
}

void Plan::rank_by(const Ranking& ranking, const CollectionStatistics& collection) {
    std::vector<PlanNode*> scored;
    list_scored_words(root_, scored);
    std::vector<const ScoredWords*> words;
    words.reserve(scored.size());
    for (const PlanNode* node : scored) words.push_back(&node->statistics);
    model_ = make_model({ranking, collection, words});
    has_bounds_ = model_->has_bounds();
    for (PlanNode* node : scored) node->scorer = model_->scorer(node->statistics);
}

std::unique_ptr<Matcher> Plan::words_matcher(const PlanNode& node, std::size_t slice) const {
    const std::size_t terms = node.query->terms.size();
    const auto lists = std::span(node.lists).subspan(slice * terms, terms);
    if (std::ranges::count(lists, 0, &TermInfo::documents) > 0) return nullptr;
    const SliceReader& reader = index_.slices()[slice];
    const SliceScoring scoring{&reader.documents(), reader.size(), node.scorer.get(), has_bounds_ && node.scorer,
                               &node == &root_};
    if (terms == 1) return std::make_unique<TermMatcher>(lists[0], scoring);
    return std::make_unique<PhraseMatcher>(*node.query, lists, scoring);
}

std::unique_ptr<Matcher> Plan::matcher(const PlanNode& node, std::size_t slice, Accumulators& accumulators,
                                       std::size_t depth) const {
    const QueryNode& query = *node.query;
    if (node.cost == 0) return nullptr;
    if (query.kind == QueryNode::Kind::words) return words_matcher(node, slice);
    if (query.kind == QueryNode::Kind::pattern) {
        return match_prefix(index_.slices()[slice], index_.settings().postings, query);
    }

    std::vector<GroupMatcher::Clause> clauses;
    clauses.reserve(node.clauses.size());
    if (node.clauses[0].query->role == ClauseRole::excluded)
        clauses.push_back({match_everything(), ClauseRole::required});
    for (const PlanNode& clause : node.clauses) {
        const ClauseRole role = clause.query->role;
        if (role == ClauseRole::excluded && clauses.empty()) return nullptr;
        if (auto part = matcher(clause, slice, accumulators, depth + 1)) {
            clauses.push_back({std::move(part), role});
        } else if (role == ClauseRole::required) {
            return nullptr;
        }
    }
    if (clauses.empty()) return nullptr;
    if (clauses.size() == 1) return std::move(clauses[0].matcher);
    while (accumulators.size() <= depth) accumulators.emplace_back();
    return std::make_unique<GroupMatcher>(std::move(clauses), accumulators[depth]);
}

}  // namespace mpindex
