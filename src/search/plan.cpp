// Looking a query up, and giving its parts their scorers.

#include "search/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "index/term_key.hpp"
#include "search/plain_scorer.hpp"

namespace mpindex {
namespace {

std::uint64_t live_documents(const IndexReader& index) {
    std::uint64_t documents = 0;
    for (const SliceReader& slice : index.slices()) documents += slice.size() - slice.info().deleted;
    return documents;
}

CollectionStatistics statistics_of(const FieldCounts& field) {
    const auto documents = static_cast<double>(field.documents);
    return {documents, static_cast<double>(field.tokens),
            static_cast<double>(field.verbosity) / verbosity_scale / documents};
}

/// Sorts a group's clauses, and sets its cost from theirs.
void order_clauses(PlanNode& group) {
    std::ranges::sort(group.clauses, {}, [](const PlanNode& clause) {
        // The last optional clauses are skipped first, so those should be long for what they add.
        const double weight =
            clause.role == ClauseRole::optional && clause.query->weight > 0 ? clause.query->weight : 1;
        return std::tuple(clause.role, static_cast<double>(clause.cost) / weight, clause.query, clause.field);
    });
    if (group.clauses[0].role == ClauseRole::required) {
        group.cost = group.clauses[0].cost;
    } else if (group.clauses[0].role == ClauseRole::optional) {
        group.cost = 0;
        for (const PlanNode& clause : group.clauses)
            group.cost += clause.role == ClauseRole::optional ? clause.cost : 0;
    }
}

/// Makes the fields of an optional word clauses of the word's own group, where each can be skipped by itself.
void lift_fields(PlanNode& group) {
    if (group.query->kind != QueryNode::Kind::group || group.clauses.empty()) return;
    std::vector<PlanNode> clauses;
    for (PlanNode& clause : group.clauses) {
        lift_fields(clause);
        const bool has_fields = clause.query->kind != QueryNode::Kind::group && !clause.clauses.empty();
        if (has_fields && clause.role == ClauseRole::optional) {
            std::ranges::move(clause.clauses, std::back_inserter(clauses));
        } else {
            clauses.push_back(std::move(clause));
        }
    }
    group.clauses = std::move(clauses);
    order_clauses(group);
}

void list_statistics(const PlanNode& node, QueryStatistics& statistics) {
    for (std::size_t i = 0; i < node.statistics.terms.size(); ++i) {
        const TermStatistics& term = node.statistics.terms[i];
        statistics[key_of(node.field, node.query->terms[i].text)] = {static_cast<std::uint64_t>(term.documents),
                                                                     static_cast<std::uint64_t>(term.occurrences)};
    }
    for (const PlanNode& clause : node.clauses) list_statistics(clause, statistics);
}

}  // namespace

void require_positions(const IndexReader& index) {
    if (index.settings().postings == PostingsLevel::positions) return;
    if (index.settings().schema.has_weights()) {
        throw Error(
            fmt::format("{} holds weights, which have no positions; leave out the quotes", index.folder().string()));
    }
    throw Error(
        fmt::format("{} was built with --postings {}, and phrases need --postings positions; build it again with that, "
                    "or leave out the quotes",
                    index.folder().string(), name_of(index.settings().postings)));
}

Plan::Plan(const IndexReader& index, const QueryNode& query, const QueryNode* filter, FieldWeights weights,
           const Scope& scope, const QueryStatistics* given)
    : index_(index),
      slices_(scope.slices),
      checkpoint_(scope.checkpoint),
      given_(given),
      documents_(live_documents(index)),
      weights_(std::move(weights)),
      root_(look_up(query, weights_)) {
    if (filter != nullptr) filter_ = look_up(*filter, FieldWeights(weights_.size(), 1));
}

QueryStatistics Plan::statistics() const {
    QueryStatistics statistics;
    list_statistics(root_, statistics);
    if (filter_) list_statistics(*filter_, statistics);
    return statistics;
}

void Plan::look_up_terms(PlanNode& node) const {
    const std::vector<QueryTerm>& terms = node.query->terms;
    if (terms.size() > 1) require_positions(index_);
    node.statistics = {std::vector<TermStatistics>(terms.size()), node.query->weight};
    const auto count = [&](std::size_t term, ListCounts live) {
        node.statistics.terms[term].documents += static_cast<double>(live.documents);
        node.statistics.terms[term].occurrences += static_cast<double>(live.occurrences);
    };
    node.lists.reserve(slice_numbers().size() * terms.size());
    for (const SliceReader& slice : index_.slices_in(slices_)) {
        checkpoint_.pass();
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const TermInfo& list =
                node.lists.emplace_back(slice.find_term(terms[i].text, node.field).value_or(TermInfo{}));
            if (given_ == nullptr) count(i, slice.deleted().remembered_live_counts(list));
        }
    }
    for (std::size_t i = 0; given_ != nullptr && i < terms.size(); ++i) {
        const auto found = given_->find(key_of(node.field, terms[i].text));
        if (found == given_->end()) throw UsageError("the statistics are those of another query or scope");
        count(i, found->second);
    }
    const TermStatistics rarest = std::ranges::min(node.statistics.terms, {}, &TermStatistics::documents);
    node.cost = static_cast<std::uint64_t>(rarest.documents);
}

PlanNode Plan::look_up_in(std::uint32_t field, const QueryNode& query, ClauseRole role) const {
    PlanNode node{.query = &query, .role = role, .field = field, .cost = documents_};
    if (query.kind == QueryNode::Kind::words || query.kind == QueryNode::Kind::keyword) look_up_terms(node);
    return node;
}

PlanNode Plan::look_up(const QueryNode& query, const FieldWeights& weights) const {
    PlanNode node{.query = &query, .role = query.role, .cost = documents_};
    if (query.kind == QueryNode::Kind::group) {
        if (query.clauses.empty()) return {.query = &query, .role = query.role, .cost = 0};
        node.clauses.reserve(query.clauses.size());
        for (const QueryNode& clause : query.clauses) node.clauses.push_back(look_up(clause, weights));
    } else if (query.field || weights.size() == 1) {
        return look_up_in(query.field.value_or(0), query, query.role);
    } else {
        for (std::uint32_t field = 0; field < weights.size(); ++field) {
            if (weights[field] > 0) node.clauses.push_back(look_up_in(field, query, ClauseRole::optional));
        }
    }
    order_clauses(node);
    return node;
}

void Plan::count_occurrences() {
    if (root_.query->kind != QueryNode::Kind::words && root_.query->kind != QueryNode::Kind::exact) return;
    root_.counts = true;
    for (PlanNode& field : root_.clauses) field.counts = true;
}

float Plan::weight_of(std::uint32_t field) const {
    return field < weights_.size() && weights_[field] > 0 ? weights_[field] : 1;
}

/// As in Lucene, a term is as common as in the field where it is commonest.
void Plan::combine_fields(PlanNode& node) const {
    if (node.clauses.empty()) node.clauses.push_back(look_up_in(node.field, *node.query, ClauseRole::optional));
    node.combines_fields = true;
    node.statistics = {std::vector<TermStatistics>(node.query->terms.size()), node.query->weight};
    for (PlanNode& field : node.clauses) {
        field.scorer = std::make_unique<PlainScorer>(0, weights_[field.field]);
        for (std::size_t i = 0; i < node.statistics.terms.size(); ++i) {
            double& documents = node.statistics.terms[i].documents;
            documents = std::max(documents, field.statistics.terms[i].documents);
        }
    }
}

CollectionStatistics Plan::combined_statistics(const Counts& totals) const {
    CollectionStatistics combined;
    for (std::uint32_t field = 0; field < weights_.size(); ++field) {
        if (weights_[field] == 0) continue;
        const CollectionStatistics one = statistics_of(totals.of_field(field));
        combined.documents = std::max(combined.documents, one.documents);
        combined.tokens = std::floor(combined.tokens + weights_[field] * one.tokens);
    }
    combined.tokens = std::max(combined.tokens, 1.0);
    return combined;
}

void Plan::list_scored(PlanNode& node, bool combines, WordsByField& scored) const {
    if (node.role == ClauseRole::excluded || node.cost == 0) return;
    const QueryNode& query = *node.query;
    if (query.kind == QueryNode::Kind::words && combines && !query.field) {
        combine_fields(node);
        scored.back().push_back(&node);
    } else if (!node.clauses.empty()) {
        for (PlanNode& clause : node.clauses) list_scored(clause, combines, scored);
    } else if (query.kind == QueryNode::Kind::words) {
        scored[node.field].push_back(&node);
    } else if (query.kind == QueryNode::Kind::keyword) {
        node.scorer = std::make_unique<PlainScorer>(query.weight, 0);
    }
}

void Plan::rank_by(const Ranking& ranking, const Counts& totals) {
    const bool combines = combines_fields(ranking);
    const auto fields = static_cast<std::uint32_t>(weights_.size());
    // Scorers refer to their nodes, so those must have their places first.
    if (fields > 1 && !combines) lift_fields(root_);
    WordsByField scored(fields + 1);
    list_scored(root_, combines, scored);
    for (std::uint32_t field = 0; field <= fields; ++field) {
        if (scored[field].empty()) continue;
        std::vector<const ScoredWords*> words;
        words.reserve(scored[field].size());
        for (const PlanNode* node : scored[field]) words.push_back(&node->statistics);
        const CollectionStatistics collection =
            field < fields ? statistics_of(totals.of_field(field)) : combined_statistics(totals);
        const Model& model = *models_.emplace_back(make_model({ranking, collection, words, weight_of(field)}));
        has_bounds_ = model.has_bounds();
        for (PlanNode* node : scored[field]) node->scorer = model.scorer(node->statistics);
    }
}

}  // namespace mpindex
