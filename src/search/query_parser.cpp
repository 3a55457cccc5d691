#include "search/query_parser.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "search/query_builder.hpp"
#include "search/query_clause.hpp"
#include "search/query_lexer.hpp"

namespace mpindex {
namespace {

/// OR parts sequences of clauses. Within one, as in Lucene, AND makes its neighbours required.
class QueryParser {
public:
    QueryParser(std::string_view query, QueryBuilder& builder)
        : query_(query), builder_(builder), lexer_(query, builder.schema()) {}

    MaybeNode parse(Syntax syntax) {
        try {
            if (syntax == Syntax::plain) return builder_.any_word(std::nullopt, query_);
            if (syntax == Syntax::phrase) return builder_.phrase(std::nullopt, query_, 0);
            if (syntax == Syntax::exact) return builder_.exact(std::nullopt, query_);
            ahead_ = lexer_.next();
            MaybeNode tree = ahead_.kind == Kind::end ? std::nullopt : alternatives();
            if (ahead_.kind != Kind::end) fail_at_closing();
            return tree;
        } catch (const QueryError&) {
            throw;
        } catch (const UsageError& fault) {
            throw QueryError(query_, last_.offset, fault.what());
        }
    }

private:
    using Kind = Lexeme::Kind;

    [[noreturn]] void fail_at_closing() const { throw QueryError(query_, ahead_.offset, "this ) closes no group"); }

    bool take(Kind kind) {
        if (ahead_.kind != kind) return false;
        last_ = std::exchange(ahead_, lexer_.next());
        return true;
    }

    MaybeNode alternatives() {
        QueryGroup group;
        do {
            group.add(sequence());
        } while (take(Kind::either));
        return group.finish();
    }

    MaybeNode sequence() {
        QueryGroup group;
        bool and_follows = false;
        do {
            ClauseRole role = take(Kind::require)   ? ClauseRole::required
                              : take(Kind::exclude) ? ClauseRole::excluded
                                                    : ClauseRole::optional;
            MaybeNode clause = operand();
            if (clause && last_.boost) QueryBuilder::boost(*clause, *last_.boost);
            const bool and_precedes = std::exchange(and_follows, take(Kind::both));
            if (role == ClauseRole::optional && (and_precedes || and_follows)) role = ClauseRole::required;
            group.add(std::move(clause), role);
        } while (and_follows ||
                 (ahead_.kind != Kind::either && ahead_.kind != Kind::close && ahead_.kind != Kind::end));
        return group.finish();
    }

    MaybeNode operand() {
        if (take(Kind::word)) return builder_.word(last_.field, last_.text);
        if (take(Kind::phrase)) return builder_.phrase(last_.field, last_.text, last_.distance);
        if (take(Kind::wildcard)) return builder_.wildcard(last_.field, TermPattern::parts_of(last_.text));
        if (take(Kind::fuzzy)) return builder_.fuzzy(last_.field, last_.text, last_.distance);
        if (take(Kind::regex)) return builder_.regex(last_.field, last_.text);
        if (take(Kind::range)) return builder_.range(last_.field, last_.low, last_.high);
        if (take(Kind::everything)) return every_document();
        if (take(Kind::open)) return bracketed();
        if (ahead_.kind == Kind::close && depth_ == 0) fail_at_closing();
        if (ahead_.kind == Kind::end || ahead_.kind == Kind::close) {
            throw QueryError(query_, last_.offset, fmt::format("a word, phrase or group must follow {}", last_.text));
        }
        throw QueryError(query_, ahead_.offset, fmt::format("expected a word, phrase or group, not {}", ahead_.text));
    }

    MaybeNode bracketed() {
        const std::size_t opening = last_.offset;
        QueryBuilder::check_depth(++depth_);
        MaybeNode inner = alternatives();
        if (!take(Kind::close)) throw QueryError(query_, opening, "this ( is never closed");
        --depth_;
        return inner;
    }

    std::string_view query_;
    QueryBuilder& builder_;
    QueryLexer lexer_;
    Lexeme last_;
    Lexeme ahead_;
    std::size_t depth_ = 0;
};

void scale_weights(QueryNode& node, double factor) {
    node.weight = static_cast<float>(node.weight * factor);
    for (QueryNode& clause : node.clauses) scale_weights(clause, factor);
}

MaybeNode expanded(QueryNode root, const Expansion& expansion) {
    const auto check = [](double weight) {
        if (!(weight >= 0 && weight <= 1e6)) throw QueryError("an expansion's weights must be between 0 and 1000000");
    };
    check(expansion.query_factor);
    scale_weights(root, expansion.query_factor);
    QueryGroup group;
    for (QueryNode& clause : root.clauses) {
        const ClauseRole role = clause.role;
        group.add(std::move(clause), role);
    }
    if (root.clauses.empty()) group.add(std::move(root));
    for (const auto& [term, weight] : expansion.terms) {
        check(weight);
        if (!term.empty()) group.add(QueryNode{.kind = QueryNode::Kind::words, .terms = {{term}}, .weight = weight});
    }
    return group.finish();
}

}  // namespace

std::optional<QueryNode> parse_query(const Query& query, Analyzer& analyzer, const IndexSettings& settings) {
    if (query.tree && (!query.text.empty() || query.syntax != Syntax::full)) {
        throw QueryError("a query that is a tree can have no text or syntax of its own");
    }
    if (query.text.size() > max_query_bytes) {
        throw QueryError(query.text, 0, fmt::format("a query can have at most {} bytes", with_commas(max_query_bytes)));
    }
    if (const std::size_t valid = valid_utf8_bytes(query.text); valid < query.text.size()) {
        throw QueryError(query.text, valid, "this is not UTF-8; convert the query first");
    }
    QueryBuilder builder(analyzer, settings, query.pretokenized);
    MaybeNode root =
        query.tree ? build_tree(*query.tree, builder) : QueryParser(query.text, builder).parse(query.syntax);
    if (root && matches_nothing(*root)) return std::nullopt;
    if (root && query.expansion) return expanded(std::move(*root), *query.expansion);
    return root;
}

}  // namespace mpindex
