#include "search/query_clause.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace mpindex {
namespace {

class TreeReader {
public:
    explicit TreeReader(QueryBuilder& builder) : builder_(builder) {}

    MaybeNode group(std::span<const Clause> clauses, QueryField field, std::size_t depth) {
        QueryBuilder::check_depth(depth);
        if (clauses.empty()) return QueryNode{};
        QueryGroup all;
        for (const Clause& clause : clauses) {
            check(clause);
            MaybeNode node =
                unweighted(clause, clause.field.empty() ? field : builder_.schema().number_of(clause.field), depth);
            if (node && clause.weight != 1) QueryBuilder::boost(*node, clause.weight);
            all.add(std::move(node), clause.role);
        }
        return all.finish();
    }

private:
    void check(const Clause& clause) {
        if ((bytes_ += clause.text.size()) > max_query_bytes) {
            throw UsageError(fmt::format("a query can have at most {} bytes", with_commas(max_query_bytes)));
        }
        if (valid_utf8_bytes(clause.text) < clause.text.size()) {
            throw UsageError("the text of a clause is not UTF-8; convert it first");
        }
        if (clause.kind == Clause::Kind::group ? !clause.text.empty() : !clause.clauses.empty()) {
            throw UsageError("only a group can have clauses, and a group can have no text");
        }
    }

    MaybeNode unweighted(const Clause& clause, QueryField field, std::size_t depth) {
        switch (clause.kind) {
            case Clause::Kind::group:
                return group(clause.clauses, field, depth + 1);
            case Clause::Kind::words:
                return builder_.any_word(field, clause.text);
            case Clause::Kind::term:
                return builder_.term(field, clause.text);
            case Clause::Kind::phrase:
                return builder_.phrase(field, clause.text, clause.distance);
            case Clause::Kind::prefix:
                return builder_.wildcard(field, {{clause.text, '*'}});
            case Clause::Kind::wildcard:
                return builder_.wildcard(field, TermPattern::parts_of(clause.text));
            case Clause::Kind::fuzzy:
                return builder_.fuzzy(field, clause.text, clause.distance);
            case Clause::Kind::regex:
                return builder_.regex(field, clause.text);
            case Clause::Kind::range:
                return builder_.range(field, clause.low, clause.high);
            case Clause::Kind::exact:
                return builder_.exact(field, clause.text);
        }
        throw UsageError("a clause is of no known kind");
    }

    QueryBuilder& builder_;
    std::size_t bytes_ = 0;
};

template <class Value>
Clause with_member(Clause clause, Value Clause::* member, Value value) {
    clause.*member = std::move(value);
    return clause;
}

}  // namespace

MaybeNode build_tree(const Clause& root, QueryBuilder& builder) {
    try {
        return TreeReader(builder).group({&root, 1}, std::nullopt, 0);
    } catch (const UsageError& fault) {
        throw QueryError(fault.what());
    }
}

RangeEnd::RangeEnd(std::string text, bool is_included) : value(std::move(text)), included(is_included) {}

RangeEnd::RangeEnd(double number, bool is_included) : RangeEnd(fmt::format("{}", number), is_included) {}

Clause Clause::group(std::vector<Clause> clauses) {
    return {.clauses = std::move(clauses)};
}

Clause Clause::everything() {
    return group({group({}).excluded()});
}

Clause Clause::words(std::string text) {
    return {Kind::words, std::move(text)};
}

Clause Clause::term(std::string term) {
    return {Kind::term, std::move(term)};
}

Clause Clause::phrase(std::string text, std::uint32_t slop) {
    return {Kind::phrase, std::move(text), slop};
}

Clause Clause::prefix(std::string start) {
    return {Kind::prefix, std::move(start)};
}

Clause Clause::wildcard(std::string pattern) {
    return {Kind::wildcard, std::move(pattern)};
}

Clause Clause::fuzzy(std::string word, std::uint32_t edits) {
    return {Kind::fuzzy, std::move(word), edits};
}

Clause Clause::regex(std::string expression) {
    return {Kind::regex, std::move(expression)};
}

Clause Clause::exact(std::string text) {
    return {Kind::exact, std::move(text)};
}

Clause Clause::keyword(std::string field, std::string value) {
    return {.kind = Kind::term, .text = std::move(value), .field = std::move(field)};
}

Clause Clause::range(std::string field, RangeEnd low, RangeEnd high) {
    return {.kind = Kind::range, .field = std::move(field), .low = std::move(low), .high = std::move(high)};
}

Clause Clause::in(std::string name) const {
    return with_member(*this, &Clause::field, std::move(name));
}

Clause Clause::required() const {
    return with_member(*this, &Clause::role, ClauseRole::required);
}

Clause Clause::excluded() const {
    return with_member(*this, &Clause::role, ClauseRole::excluded);
}

Clause Clause::weighted(float factor) const {
    return with_member(*this, &Clause::weight, weight * factor);
}

Clause::operator Query() const {
    return {.tree = *this};
}

}  // namespace mpindex
