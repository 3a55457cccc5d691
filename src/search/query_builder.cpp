#include "search/query_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/substring_clues.hpp"
#include "base/column_value.hpp"
#include "base/content.hpp"
#include "base/text.hpp"
#include "index/format.hpp"
#include "search/query_pattern.hpp"
#include "search/query_word.hpp"

namespace mpindex {
namespace {

constexpr float max_boost = 1e6F;

void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) throw UsageError(fmt::format("a query can have at most {} {}", with_commas(limit), what));
}

QueryNode term_node(QueryField field, std::string_view term, float weight = 1) {
    return {.kind = QueryNode::Kind::words, .terms = {{std::string(term)}}, .weight = weight, .field = field};
}

MaybeNode every_term(QueryField field, std::span<const Token> tokens) {
    QueryGroup group;
    for (const Token& token : tokens) group.add(term_node(field, token.term), ClauseRole::required);
    return group.finish();
}

MaybeNode phrase_node(QueryField field, std::span<const Token> tokens, std::uint32_t slop) {
    if (tokens.empty()) return std::nullopt;
    QueryNode node{.kind = QueryNode::Kind::words, .slop = tokens.size() > 1 ? slop : 0, .field = field};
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

/// Some of the clues narrow a search nearly as well as all.
ExactString exact_string(std::string_view text, const SubstringClues& clues, PostingsLevel level) {
    constexpr std::size_t most_terms = 32;
    constexpr std::size_t most_patterns = 3;
    ExactString exact{std::string(text)};
    std::size_t terms = 0;
    for (const std::vector<Token>& tokens : clues.phrases) {
        for (std::uint32_t start = 0; const Token& token : tokens | std::views::take(most_terms - terms)) {
            if (&token == tokens.data() || level != PostingsLevel::positions) {
                exact.phrases.push_back({.kind = QueryNode::Kind::words});
                start = token.position;
            }
            exact.phrases.back().terms.push_back({token.term, token.position - start});
            ++terms;
        }
    }
    for (const WordFragment& fragment : clues.fragments | std::views::take(most_patterns)) {
        exact.patterns.push_back(TermPattern::around(fragment));
    }
    return exact;
}

/// `key` is the pattern as a query writes it. It is the same for repeats, and for nothing else.
QueryNode pattern_node(QueryField field, std::string key, TermPattern pattern) {
    return {.kind = QueryNode::Kind::pattern,
            .terms = {{std::move(key)}},
            .field = field,
            .pattern = std::make_shared<const TermPattern>(std::move(pattern))};
}

template <class Visit>
void for_each_given_term(std::string_view text, Visit visit) {
    constexpr std::string_view spaces = " \t\n\v\f\r";
    for (std::size_t at = text.find_first_not_of(spaces); at < text.size(); at = text.find_first_not_of(spaces, at)) {
        const std::string_view term = text.substr(at, text.find_first_of(spaces, at) - at);
        visit(term);
        at += term.size();
    }
}

Period values_of(const Field& field, std::string_view text) {
    if (field.kind == FieldKind::date) {
        if (const std::optional<Period> period = parse_date(text)) return *period;
    } else if (const std::optional<std::int64_t> value = parse_column_number(text)) {
        return {*value, *value};
    }
    throw UsageError(fmt::format("{} holds {}, and \"{:.80}\" is not one", field.name,
                                 field.kind == FieldKind::date ? "dates such as 2024, 2024-06-01 or 2024-06-01T12:00Z"
                                                               : "numbers of double precision, such as 3 or -0.5",
                                 printable(text)));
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
    std::vector<Token> tokens;
    if (pretokenized_) {
        for_each_given_term(text, [&](std::string_view term) {
            tokens.push_back({std::string(term), static_cast<std::uint32_t>(tokens.size())});
        });
    } else {
        tokens = analyzer_.analyze(text);
    }
    check_limit(terms_ += tokens.size(), max_query_terms, "words");
    return tokens;
}

MaybeNode QueryBuilder::term(QueryField field, std::string_view term) {
    if (is_column(field)) return range(field, {std::string(term)}, {std::string(term)});
    check_limit(++terms_, max_query_terms, "words");
    if (term.empty()) return QueryNode{};
    QueryNode node = term_node(field, term);
    if (!is_text(field)) node.kind = QueryNode::Kind::keyword;
    return node;
}

MaybeNode QueryBuilder::any_word(QueryField field, std::string_view text) {
    if (!is_text(field)) return term(field, text);
    // Topics of learned weights repeat a few words thousands of times.
    std::map<std::string, float, std::less<>> repeats;
    const auto count = [&](std::string_view each, auto...) {
        auto found = repeats.find(each);
        if (found == repeats.end()) {
            check_limit(++terms_, max_query_terms, "different words");
            found = repeats.emplace(each, 0).first;
        }
        ++found->second;
    };
    if (pretokenized_) {
        for_each_given_term(text, count);
    } else {
        analyzer_.for_each_token(text, count);
    }
    QueryGroup group;
    for (const auto& [each, weight] : repeats) group.add(term_node(field, each, weight));
    return group.finish();
}

MaybeNode QueryBuilder::word(QueryField field, std::string_view text) {
    if (!is_analysed(field)) return term(field, text);
    const std::vector<Token> tokens = analyze(text);
    QueryGroup group;
    for (const std::span<const Token> part : parts_of_word(tokens)) {
        group.add(settings_.postings == PostingsLevel::positions ? phrase_node(field, part, 0)
                                                                 : every_term(field, part));
    }
    return group.finish();
}

MaybeNode QueryBuilder::phrase(QueryField field, std::string_view text, std::uint32_t slop) {
    if (is_text(field)) return phrase_node(field, analyze(text), slop);
    if (text.empty() && !is_column(field)) {
        throw UsageError(
            fmt::format("no keyword is empty; NOT {}:* finds the documents without one", schema()[*field].name));
    }
    if (slop > 0)
        throw UsageError(fmt::format("{} holds whole values, not words that could move", schema()[*field].name));
    return term(field, text);
}

MaybeNode QueryBuilder::exact(QueryField field, std::string_view text) {
    if (!is_text(field)) return term(field, text);
    if (!settings_.store) {
        throw Error("an exact string is sought in the stored text, and this index has none; build it with --store");
    }
    if (text.empty()) return std::nullopt;
    count_pattern(field, 0);
    const SubstringClues clues =
        schema().has_weights() ? SubstringClues() : clues_of(text, settings_.analyzer, analyzer_);
    return QueryNode{.kind = QueryNode::Kind::exact,
                     .terms = {{std::string(text)}},
                     .field = field,
                     .exact = std::make_shared<const ExactString>(exact_string(text, clues, settings_.postings))};
}

void QueryBuilder::count_pattern(QueryField field, std::size_t bytes) {
    if (is_column(field)) {
        throw UsageError(fmt::format("{0} is a {1} field, which takes a value or a range, as in {0}:[2020 TO 2024]",
                                     schema()[*field].name, name_of(schema()[*field].kind)));
    }
    check_limit(++patterns_, max_query_prefixes, "prefixes and other patterns");
    check_limit(bytes, max_pattern_bytes, "bytes in one pattern");
}

MaybeNode QueryBuilder::wildcard(QueryField field, const std::vector<TermPattern::Part>& parts) {
    const bool is_bare = std::ranges::all_of(parts, [](const TermPattern::Part& part) { return part.text.empty(); });
    if (is_bare && parts.size() == 1 && parts[0].wildcard == '*' && is_column(field)) return range(field, {}, {});
    if (is_bare && !field) {
        throw UsageError(
            "a wildcard needs text beside it, or a field as in title:*; write *:* for every document, or \\* for the "
            "character itself");
    }
    std::size_t bytes = 0;
    std::string key;
    for (const TermPattern::Part& part : parts) {
        bytes += part.text.size() + (part.wildcard != 0 ? 1 : 0);
        for (const char character : part.text) {
            if (std::string_view("*?\\~/").contains(character)) key += '\\';
            key += character;
        }
        if (part.wildcard != 0) key += part.wildcard;
    }
    count_pattern(field, bytes);
    return pattern_node(
        field, std::move(key),
        is_analysed(field) && !is_bare ? analysed_wildcard(analyzer_, parts) : TermPattern::wildcard(parts));
}

MaybeNode QueryBuilder::fuzzy(QueryField field, const std::string& word, std::uint32_t edits) {
    count_pattern(field, word.size());
    check_limit(edits, max_fuzzy_edits, "edits in a fuzzy word");
    return pattern_node(field, fmt::format("{}~{}", word, edits),
                        is_analysed(field) ? analysed_fuzzy(analyzer_, word, edits) : TermPattern::fuzzy(word, edits));
}

MaybeNode QueryBuilder::regex(QueryField field, const std::string& expression) {
    count_pattern(field, expression.size());
    const bool folded_terms = is_analysed(field) && analyzer_.fold("A") == "a";
    return pattern_node(field, '/' + expression + '/', TermPattern::regex(expression, folded_terms));
}

MaybeNode QueryBuilder::range(QueryField field, const RangeEnd& low, const RangeEnd& high) {
    if (!is_column(field)) {
        throw UsageError(fmt::format("a range or bound needs a number or date field; the index's fields are {}",
                                     schema().describe()));
    }
    check_limit(++terms_, max_query_terms, "words");
    QueryNode node{.kind = QueryNode::Kind::range, .field = field, .low = no_value + 1, .high = INT64_MAX};
    if (low.value && high.value &&
        values_of(schema()[*field], *low.value).first > values_of(schema()[*field], *high.value).last) {
        throw UsageError("this range ends before it starts; put the lower end first");
    }
    if (low.value) {
        const Period values = values_of(schema()[*field], *low.value);
        node.low = low.included ? values.first : values.last + 1;
    }
    if (high.value) {
        const Period values = values_of(schema()[*field], *high.value);
        node.high = high.included ? values.last : values.first - 1;
    }
    return node;
}

}  // namespace mpindex
