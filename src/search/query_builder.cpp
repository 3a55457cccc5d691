#include "search/query_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "index/format.hpp"
#include "search/query_word.hpp"

namespace mpindex {
namespace {

constexpr float max_boost = 1e6F;

void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) throw UsageError(fmt::format("a query can have at most {} {}", with_commas(limit), what));
}

QueryNode term_node(std::string_view term, float weight = 1) {
    return {.kind = QueryNode::Kind::words, .terms = {{std::string(term)}}, .weight = weight};
}

MaybeNode every_term(std::span<const Token> tokens) {
    QueryGroup group;
    for (const Token& token : tokens) group.add(term_node(token.term), ClauseRole::required);
    return group.finish();
}

MaybeNode phrase_node(std::span<const Token> tokens, std::uint32_t slop) {
    if (tokens.empty()) return std::nullopt;
    QueryNode node{.kind = QueryNode::Kind::words, .slop = tokens.size() > 1 ? slop : 0};
    for (const Token& token : tokens) {
        const std::uint32_t offset = token.position - tokens[0].position;
        // Any wider, and a match could reach over the gap between two fields.
        if (offset > 0 && std::uint64_t{offset} - node.terms.back().offset + slop > field_gap) {
            throw UsageError(
                fmt::format("a phrase's slop and its longest run of stop words can come to at most {}", field_gap - 1));
        }
        node.terms.push_back({token.term, offset});
    }
    return node;
}

}  // namespace

void QueryBuilder::check_depth(std::size_t depth) {
    check_limit(depth, max_query_depth, "groups inside one another");
}

void QueryBuilder::boost(QueryNode& node, float factor) {
    for (QueryNode& clause : node.clauses) boost(clause, factor);
    if (node.kind == QueryNode::Kind::group) return;
    node.weight *= factor;
    if (!(node.weight <= max_boost && node.weight >= 1 / max_boost)) {
        throw UsageError("the boosts of a word must come to between 0.000001 and 1000000");
    }
}

std::vector<Token> QueryBuilder::analyze(std::string_view text) {
    std::vector<Token> tokens = analyzer_.analyze(text);
    check_limit(terms_ += tokens.size(), max_query_terms, "words");
    return tokens;
}

MaybeNode QueryBuilder::term(std::string_view term) {
    check_limit(++terms_, max_query_terms, "words");
    return term.empty() ? QueryNode{} : term_node(term);
}

MaybeNode QueryBuilder::any_word(std::string_view text) {
    // Topics of learned weights repeat a few words thousands of times.
    std::map<std::string, float, std::less<>> repeats;
    analyzer_.for_each_token(text, [&](std::string_view term, std::uint32_t, std::string_view) {
        auto found = repeats.find(term);
        if (found == repeats.end()) {
            check_limit(++terms_, max_query_terms, "different words");
            found = repeats.emplace(term, 0).first;
        }
        ++found->second;
    });
    QueryGroup group;
    for (const auto& [term, weight] : repeats) group.add(term_node(term, weight));
    return group.finish();
}

MaybeNode QueryBuilder::word(std::string_view text) {
    const std::vector<Token> tokens = analyze(text);
    QueryGroup group;
    for (const std::span<const Token> part : parts_of_word(tokens)) {
        group.add(settings_.postings == PostingsLevel::positions ? phrase_node(part, 0) : every_term(part));
    }
    return group.finish();
}

MaybeNode QueryBuilder::phrase(std::string_view text, std::uint32_t slop) {
    return phrase_node(analyze(text), slop);
}

/// A prefix may be a stop word, or end in a mark that only the inside of a word keeps, as in `don'*` and `3.*`.
bool QueryBuilder::can_start_a_word(const std::string& text, std::string_view folded) {
    return std::ranges::any_of(std::array{text, text + 'x', text + '0'}, [&](const std::string& whole) {
        const std::vector<Token> tokens = analyzer_.analyze(whole);
        return tokens.size() == 1 &&
               (tokens[0].term.starts_with(folded) || tokens[0].end - tokens[0].begin == whole.size());
    });
}

MaybeNode QueryBuilder::prefix(const std::string& text) {
    check_limit(++prefixes_, max_query_prefixes, "prefixes");
    const std::string start = analyzer_.fold(text);
    if (start.empty()) {
        throw UsageError("the analyzer leaves nothing of this prefix; put letters or digits before the *");
    }
    if (!can_start_a_word(text, start)) {
        throw UsageError(
            fmt::format("the analyzer does not keep this prefix as one word; write \"{:.80}\" in quotes and without "
                        "the *, or put * after a single word",
                        printable(text)));
    }
    QueryNode node{.kind = QueryNode::Kind::prefix, .terms = {{start}}};
    TermPattern pattern = TermPattern::wildcard(std::array{TermPattern::Part{start, '*'}});
    // A stem can be shorter than its word, and `collision*` must still find "collision".
    std::vector<Token> tokens = analyzer_.analyze(text);
    if (tokens.size() == 1 && tokens[0].begin == 0 && tokens[0].end == text.size() &&
        !tokens[0].term.starts_with(start)) {
        pattern.include(tokens[0].term);
        node.terms.push_back({std::move(tokens[0].term)});
    }
    node.pattern = std::make_shared<const TermPattern>(std::move(pattern));
    return node;
}

}  // namespace mpindex
