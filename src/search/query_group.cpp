#include "search/query_group.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace mpindex {
namespace {

bool is_group(const QueryNode& node) {
    return node.kind == QueryNode::Kind::group;
}

bool is_optional(const QueryNode& node) {
    return node.role == ClauseRole::optional;
}

bool is_excluded(const QueryNode& node) {
    return node.role == ClauseRole::excluded;
}

bool only_excludes(const QueryNode& node) {
    return is_excluded(node) || (is_group(node) && std::ranges::all_of(node.clauses, only_excludes));
}

}  // namespace

bool matches_nothing(const QueryNode& node) {
    return is_group(node) && node.clauses.empty();
}

QueryNode every_document() {
    return {.clauses = {QueryNode{.role = ClauseRole::excluded}}};
}

void QueryGroup::add(MaybeNode clause, ClauseRole role) {
    if (!clause) {
        lost_required_ |= role == ClauseRole::required;
        lost_optional_ |= role == ClauseRole::optional;
        return;
    }
    clause->role = role;
    if (is_optional(*clause) && !clause->clauses.empty() && std::ranges::all_of(clause->clauses, is_optional)) {
        std::ranges::move(clause->clauses, std::back_inserter(clauses_));
    } else {
        clauses_.push_back(std::move(*clause));
    }
}

MaybeNode QueryGroup::finish() {
    if (clauses_.empty()) return std::nullopt;
    // Without its stop word, `it NOT hash` would ask for nearly every document.
    if (lost_required_ ? std::ranges::all_of(clauses_, only_excludes)
                       : lost_optional_ && std::ranges::all_of(clauses_, is_excluded)) {
        return QueryNode{};
    }
    const auto key = [](const QueryNode& node) {
        return std::tie(node.role, node.kind, node.terms, node.slop, node.field, node.low, node.high);
    };
    std::ranges::stable_sort(clauses_, {}, key);
    QueryNode group;
    for (QueryNode& clause : clauses_) {
        if (!is_group(clause) && !group.clauses.empty() && key(group.clauses.back()) == key(clause)) {
            group.clauses.back().weight += clause.weight;
        } else {
            group.clauses.push_back(std::move(clause));
        }
    }
    if (group.clauses.size() > 1 || is_excluded(group.clauses[0])) return group;
    group.clauses[0].role = ClauseRole::optional;
    return std::move(group.clauses[0]);
}

}  // namespace mpindex
