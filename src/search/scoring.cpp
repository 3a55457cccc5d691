#include "mpindex/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/column_value.hpp"
#include "base/content.hpp"
#include "search/id_reader.hpp"
#include "search/index_state.hpp"

namespace mpindex {
namespace {

/// Of each of some documents; nothing for one that does not match.
using GivenScores = std::vector<std::optional<float>>;

/// `documents` are live and ascending.
GivenScores score_given(const Plan& plan, const PlanNode& node, std::span<const DocumentNumber> documents,
                        Accumulators& accumulators) {
    GivenScores scores(documents.size());
    Matches candidates;
    Found found;
    for (const std::size_t number : plan.slice_numbers()) {
        const SliceReader& slice = plan.index().slices()[number];
        const DocumentNumber base = slice.info().base;
        const auto first = std::ranges::lower_bound(documents, base);
        const auto end = std::ranges::lower_bound(documents, base + slice.size());
        const std::unique_ptr<Matcher> matcher = first == end ? nullptr : plan.matcher(node, number, accumulators);
        if (!matcher) continue;
        candidates.resize(0);
        for (const DocumentNumber document : std::span(first, end))
            candidates.push_back(static_cast<std::uint32_t>(document - base), 0);
        matcher->probe(candidates, no_floor, found);
        for (std::size_t i = 0; i < found.size(); ++i) {
            scores[first - documents.begin() + found.documents[i]] = static_cast<float>(found.scores[i]);
        }
    }
    return scores;
}

/// Returns `work(plan, accumulators)` as Index::State::with_plan does, for a plan that has its ranking.
template <class Work>
auto with_ranked_plan(const Index& index, const Query& query, const SearchOptions& options, Work work) {
    const Ranking ranking = index.ranking(options.ranking);
    check_ranking(ranking);
    // Each document has the score that it has in the whole index.
    const Scope whole = options.scope.with_slices();
    return index.state().with_plan(query, whole, [&](Plan& plan, Accumulators& accumulators) {
        plan.rank_by(ranking, index.state().totals);
        return work(plan, accumulators);
    });
}

std::string phrase_text(const QueryNode& node) {
    if (node.terms.size() == 1) return node.terms[0].text;
    std::string text;
    for (std::uint32_t place = 0; const QueryTerm& term : node.terms) {
        for (; place < term.offset; ++place) text += " ?";
        text += ' ' + term.text;
        place = term.offset + 1;
    }
    return fmt::format("\"{}\"{}", text.substr(1), node.slop > 0 ? fmt::format("~{}", node.slop) : "");
}

std::string range_text(const QueryNode& node, FieldKind kind) {
    if (node.low > node.high) return "[]";
    if (node.low == node.high) return column_text(kind, node.low);
    return fmt::format("[{} TO {}]", node.low == no_value + 1 ? "*" : column_text(kind, node.low),
                       node.high == INT64_MAX ? "*" : column_text(kind, node.high));
}

QueryPart part_of(const QueryNode& node, QueryField field, const Schema& schema) {
    const bool is_range = node.kind == QueryNode::Kind::range;
    return {field ? schema[*field].name : "",
            is_range ? range_text(node, schema[field.value_or(0)].kind) : phrase_text(node), node.weight};
}

void list_query_parts(const QueryNode& node, const Schema& schema, std::vector<QueryPart>& parts) {
    if (node.role == ClauseRole::excluded) return;
    if (node.kind != QueryNode::Kind::group) parts.push_back(part_of(node, node.field, schema));
    for (const QueryNode& clause : node.clauses) list_query_parts(clause, schema, parts);
}

void list_score_parts(const Plan& plan, const PlanNode& node, DocumentNumber document, Accumulators& accumulators,
                      std::vector<ScorePart>& parts) {
    if (node.role == ClauseRole::excluded) return;
    const std::optional<float> score = score_given(plan, node, {&document, 1}, accumulators)[0];
    if (!score) return;
    if (node.clauses.empty() || node.combines_fields) {
        const QueryField field = node.combines_fields ? QueryField() : node.field;
        parts.push_back({part_of(*node.query, field, plan.index().settings().schema), *score});
        return;
    }
    for (const PlanNode& clause : node.clauses) list_score_parts(plan, clause, document, accumulators, parts);
}

/// Ascending, and each once.
std::vector<DocumentNumber> within_filter(const Index& index, std::span<const DocumentNumber> given,
                                          const Scope& scope) {
    std::vector<DocumentNumber> documents(given.begin(), given.end());
    std::ranges::sort(documents);
    documents.erase(std::ranges::unique(documents).begin(), documents.end());
    for (const DocumentNumber document : documents) (void)index.state().address_of(document);
    if (!scope.filter) return documents;
    const Scope unfiltered{.checkpoint = scope.checkpoint};
    return index.state().with_plan(*scope.filter, unfiltered, [&](const Plan& plan, Accumulators& accumulators) {
        const GivenScores matches = score_given(plan, plan.root(), documents, accumulators);
        std::vector<DocumentNumber> kept;
        for (std::size_t i = 0; i < documents.size(); ++i) {
            if (matches[i]) kept.push_back(documents[i]);
        }
        return kept;
    });
}

}  // namespace

std::vector<Hit> rescore(const Index& index, const Query& query, std::span<const DocumentNumber> documents,
                         const SearchOptions& options) {
    const std::vector<DocumentNumber> kept = within_filter(index, documents, options.scope);
    GivenScores scores = with_ranked_plan(index, query, options, [&](const Plan& plan, Accumulators& accumulators) {
        return score_given(plan, plan.root(), kept, accumulators);
    });
    scores.resize(kept.size());
    std::vector<Hit> hits;
    trapped([&] {
        IdReader ids(index.state().reader);
        for (std::size_t i = 0; i < kept.size(); ++i) {
            hits.push_back({std::string(ids.id(kept[i])), scores[i].value_or(0), kept[i]});
        }
    });
    std::ranges::sort(hits, ranks_before);
    hits.resize(std::min(hits.size(), options.k));
    return hits;
}

std::vector<QueryPart> query_parts(const Index& index, const Query& query) {
    std::vector<QueryPart> parts;
    index.state().with_parsed(query, [&](const std::optional<QueryNode>& tree, Workspace&) {
        if (tree) list_query_parts(*tree, index.settings().schema, parts);
    });
    std::ranges::stable_sort(parts, std::greater(), &QueryPart::weight);
    return parts;
}

std::vector<ScorePart> explain(const Index& index, const Query& query, DocumentNumber document,
                               const SearchOptions& options) {
    (void)index.state().address_of(document);
    return with_ranked_plan(index, query, options, [&](const Plan& plan, Accumulators& accumulators) {
        std::vector<ScorePart> parts;
        list_score_parts(plan, plan.root(), document, accumulators, parts);
        std::ranges::stable_sort(parts, std::greater(), &ScorePart::score);
        return parts;
    });
}

}  // namespace mpindex
