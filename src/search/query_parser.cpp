#include "search/query_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "index/format.hpp"
#include "search/query_lexer.hpp"
#include "search/query_word.hpp"

namespace mpindex {
namespace {

using Parsed = std::optional<QueryNode>;

constexpr float max_boost = 1e6F;

bool is_group(const QueryNode& node) {
    return node.kind == QueryNode::Kind::group;
}

bool matches_nothing(const QueryNode& node) {
    return is_group(node) && node.clauses.empty();
}

bool is_excluded(const QueryNode& node) {
    return node.role == ClauseRole::excluded;
}

bool only_excludes(const QueryNode& node) {
    return is_excluded(node) || (is_group(node) && std::ranges::all_of(node.clauses, only_excludes));
}

void add_clause(std::vector<QueryNode>& clauses, Parsed clause) {
    if (!clause) return;
    const bool is_alternatives = is_group(*clause) && std::ranges::all_of(clause->clauses, [](auto& each) {
                                     return each.role == ClauseRole::optional;
                                 });
    if (is_alternatives && clause->role == ClauseRole::optional && !matches_nothing(*clause)) {
        std::ranges::move(clause->clauses, std::back_inserter(clauses));
    } else {
        clauses.push_back(std::move(*clause));
    }
}

/// The result is optional, as any clause is until an operator says otherwise.
Parsed make_group(std::vector<QueryNode> clauses) {
    const auto key = [](const QueryNode& node) { return std::tie(node.role, node.kind, node.terms, node.slop); };
    std::ranges::stable_sort(clauses, {}, key);
    QueryNode group;
    for (QueryNode& clause : clauses) {
        if (!is_group(clause) && !group.clauses.empty() && key(group.clauses.back()) == key(clause)) {
            group.clauses.back().weight += clause.weight;
        } else {
            group.clauses.push_back(std::move(clause));
        }
    }
    if (group.clauses.empty()) return std::nullopt;
    if (group.clauses.size() > 1 || group.clauses[0].role == ClauseRole::excluded) return group;
    group.clauses[0].role = ClauseRole::optional;
    return std::move(group.clauses[0]);
}

/// OR parts sequences of clauses. Within one, as in Lucene, AND makes its neighbours required.
class QueryParser {
public:
    QueryParser(std::string_view query, Analyzer& analyzer, const IndexSettings& settings)
        : query_(query), analyzer_(analyzer), settings_(settings), lexer_(query) {}

    Parsed parse(Syntax syntax) {
        if (syntax == Syntax::plain) return any_word(query_);
        if (syntax == Syntax::phrase) return phrase(analyze(query_), 0);
        ahead_ = lexer_.next();
        Parsed tree = ahead_.kind == Kind::end ? std::nullopt : alternatives();
        if (ahead_.kind != Kind::end) fail_at_closing();
        if (tree && matches_nothing(*tree)) return std::nullopt;
        return tree;
    }

private:
    using Kind = Lexeme::Kind;

    [[noreturn]] void fail(std::string_view cause) const { throw QueryError(query_, last_.offset, cause); }
    [[noreturn]] void fail_at_closing() const { throw QueryError(query_, ahead_.offset, "this ) closes no group"); }

    void check_limit(std::size_t count, std::size_t limit, std::string_view what) const {
        if (count > limit) fail(fmt::format("a query can have at most {} {}", with_commas(limit), what));
    }

    bool take(Kind kind) {
        if (ahead_.kind != kind) return false;
        last_ = std::exchange(ahead_, lexer_.next());
        return true;
    }

    Parsed alternatives() {
        std::vector<QueryNode> clauses;
        do {
            add_clause(clauses, sequence());
        } while (take(Kind::either));
        return clauses.size() == 1 ? std::move(clauses[0]) : make_group(std::move(clauses));
    }

    Parsed sequence() {
        std::vector<QueryNode> clauses;
        bool and_follows = false;
        bool lost_required = false;
        bool lost_optional = false;
        do {
            ClauseRole role = take(Kind::require)   ? ClauseRole::required
                              : take(Kind::exclude) ? ClauseRole::excluded
                                                    : ClauseRole::optional;
            Parsed clause = operand();
            if (clause && last_.boost) boost(*clause, *last_.boost);
            const bool and_precedes = std::exchange(and_follows, take(Kind::both));
            if (role == ClauseRole::optional && (and_precedes || and_follows)) role = ClauseRole::required;
            if (clause) clause->role = role;
            lost_required |= !clause && role == ClauseRole::required;
            lost_optional |= !clause && role == ClauseRole::optional;
            add_clause(clauses, std::move(clause));
        } while (and_follows ||
                 (ahead_.kind != Kind::either && ahead_.kind != Kind::close && ahead_.kind != Kind::end));
        // Without its stop word, `it NOT hash` would ask for nearly every document.
        const bool lost_subject = lost_required ? std::ranges::all_of(clauses, only_excludes)
                                                : lost_optional && std::ranges::all_of(clauses, is_excluded);
        if (lost_subject && !clauses.empty()) return QueryNode{};
        return make_group(std::move(clauses));
    }

    Parsed operand() {
        if (take(Kind::word)) return word(last_.text);
        if (take(Kind::phrase)) return phrase(analyze(last_.text), last_.slop);
        if (take(Kind::prefix)) return prefix();
        if (take(Kind::open)) return bracketed();
        if (ahead_.kind == Kind::close && depth_ == 0) fail_at_closing();
        if (ahead_.kind == Kind::end || ahead_.kind == Kind::close) {
            fail(fmt::format("a word, phrase or group must follow {}", last_.text));
        }
        throw QueryError(query_, ahead_.offset, fmt::format("expected a word, phrase or group, not {}", ahead_.text));
    }

    Parsed bracketed() {
        const std::size_t opening = last_.offset;
        check_limit(++depth_, max_query_depth, "groups inside one another");
        Parsed inner = alternatives();
        if (!take(Kind::close)) throw QueryError(query_, opening, "this ( is never closed");
        --depth_;
        return inner;
    }

    void boost(QueryNode& node, float factor) const {
        for (QueryNode& clause : node.clauses) boost(clause, factor);
        if (is_group(node)) return;
        node.weight *= factor;
        if (node.weight > max_boost || node.weight < 1 / max_boost) {
            fail("the boosts of a word must come to between 0.000001 and 1000000");
        }
    }

    std::vector<Token> analyze(std::string_view text) {
        std::vector<Token> tokens = analyzer_.analyze(text);
        check_limit(terms_ += tokens.size(), max_query_terms, "words");
        return tokens;
    }

    /// Topics of learned weights repeat a few words thousands of times.
    Parsed any_word(std::string_view text) {
        std::map<std::string, float, std::less<>> repeats;
        analyzer_.for_each_token(text, [&](std::string_view term, std::uint32_t, std::string_view) {
            auto found = repeats.find(term);
            if (found == repeats.end()) found = repeats.emplace(term, 0).first;
            ++found->second;
            check_limit(repeats.size(), max_query_terms, "different words");
        });
        std::vector<QueryNode> clauses;
        for (const auto& [term, weight] : repeats) {
            clauses.push_back({.kind = QueryNode::Kind::words, .terms = {{term}}, .weight = weight});
        }
        return make_group(std::move(clauses));
    }

    Parsed word(std::string_view text) {
        const std::vector<Token> tokens = analyze(text);
        std::vector<QueryNode> clauses;
        for (const std::span<const Token> part : parts_of_word(tokens)) {
            add_clause(clauses, settings_.postings == PostingsLevel::positions ? phrase(part, 0) : every_term(part));
        }
        return clauses.size() == 1 ? std::move(clauses[0]) : make_group(std::move(clauses));
    }

    static Parsed every_term(std::span<const Token> tokens) {
        std::vector<QueryNode> clauses;
        for (const Token& token : tokens) {
            clauses.push_back({.kind = QueryNode::Kind::words, .role = ClauseRole::required, .terms = {{token.term}}});
        }
        return make_group(std::move(clauses));
    }

    Parsed phrase(std::span<const Token> tokens, std::uint32_t slop) {
        if (tokens.empty()) return std::nullopt;
        QueryNode node{.kind = QueryNode::Kind::words, .slop = tokens.size() > 1 ? slop : 0};
        for (const Token& token : tokens) {
            const std::uint32_t offset = token.position - tokens[0].position;
            // Any wider, and a match could reach over the gap between two fields.
            if (offset > 0 && std::uint64_t{offset} - node.terms.back().offset + slop > field_gap) {
                fail(fmt::format("a phrase's slop and its longest run of stop words can come to at most {}",
                                 field_gap - 1));
            }
            node.terms.push_back({token.term, offset});
        }
        return node;
    }

    /// A prefix may be a stop word, or end in a mark that only the inside of a word keeps, as in `don'*` and `3.*`.
    bool can_start_a_word(const std::string& text, std::string_view folded) {
        return std::ranges::any_of(std::array{text, text + 'x', text + '0'}, [&](const std::string& whole) {
            const std::vector<Token> tokens = analyzer_.analyze(whole);
            return tokens.size() == 1 &&
                   (tokens[0].term.starts_with(folded) || tokens[0].end - tokens[0].begin == whole.size());
        });
    }

    Parsed prefix() {
        check_limit(++prefixes_, max_query_prefixes, "prefixes");
        std::string start = analyzer_.fold(last_.text);
        if (start.empty()) fail("the analyzer leaves nothing of this prefix; put letters or digits before the *");
        if (!can_start_a_word(std::string(last_.text), start)) {
            fail(fmt::format(
                "the analyzer does not keep this prefix as one word; write \"{:.80}\" in quotes and without "
                "the *, or put * after a single word",
                printable(last_.text)));
        }
        QueryNode node{.kind = QueryNode::Kind::prefix, .terms = {{start}}};
        TermPattern pattern = TermPattern::wildcard(std::array{TermPattern::Part{start, '*'}});
        // A stem can be shorter than its word, and `collision*` must still find "collision".
        std::vector<Token> tokens = analyzer_.analyze(last_.text);
        if (tokens.size() == 1 && tokens[0].begin == 0 && tokens[0].end == last_.text.size() &&
            !tokens[0].term.starts_with(start)) {
            pattern.include(tokens[0].term);
            node.terms.push_back({std::move(tokens[0].term)});
        }
        node.pattern = std::make_shared<const TermPattern>(std::move(pattern));
        return node;
    }

    std::string_view query_;
    Analyzer& analyzer_;
    const IndexSettings& settings_;
    QueryLexer lexer_;
    Lexeme last_;
    Lexeme ahead_;
    std::size_t depth_ = 0;
    std::size_t terms_ = 0;
    std::size_t prefixes_ = 0;
};

}  // namespace

std::optional<QueryNode> parse_query(const Query& query, Analyzer& analyzer, const IndexSettings& settings) {
    if (query.text.size() > max_query_bytes) {
        throw QueryError(query.text, 0, fmt::format("a query can have at most {} bytes", with_commas(max_query_bytes)));
    }
    if (const std::size_t valid = valid_utf8_bytes(query.text); valid < query.text.size()) {
        throw QueryError(query.text, valid, "this is not UTF-8; convert the query first");
    }
    return QueryParser(query.text, analyzer, settings).parse(query.syntax);
}

}  // namespace mpindex
