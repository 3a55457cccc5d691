#include "search/snippet.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "search/proximity.hpp"

namespace mpindex {
namespace {

constexpr std::size_t snippet_bytes = 200;

/// Lists the words, phrases and patterns that a query looks for in a text, leaving out excluded clauses.
void list_sought(const QueryNode& node, const FieldText& text, std::vector<const QueryNode*>& sought) {
    if (node.role == ClauseRole::excluded) return;
    for (const QueryNode& clause : node.clauses) list_sought(clause, text, sought);
    if (node.kind != QueryNode::Kind::group && (node.field ? node.field == text.field : text.searched)) {
        sought.push_back(&node);
    }
}

/// Rules out most terms of a text at a glance, by their first byte and size.
class TermSieve {
public:
    void admit(const QueryNode& node) {
        if (node.exact) return;
        if (!node.pattern) {
            for (const QueryTerm& term : node.terms) sizes_of(term.text) |= std::uint64_t{1} << term.text.size() % 64;
            return;
        }
        for (const std::string& start : node.pattern->starts()) {
            if (start.empty()) sizes_.fill(UINT64_MAX);
            sizes_of(start) = UINT64_MAX;
        }
    }

    [[nodiscard]] bool may_match(std::string_view term) const {
        return (sizes_[static_cast<unsigned char>(term[0])] >> term.size() % 64 & 1) != 0;
    }

private:
    std::uint64_t& sizes_of(const std::string& term) { return sizes_[static_cast<unsigned char>(term[0])]; }

    std::array<std::uint64_t, 256> sizes_{};
};

/// Finds the tokens of a text that words, phrases and patterns match.
class TokenMarker {
public:
    explicit TokenMarker(std::span<const Token> tokens) : tokens_(tokens) {
        for (const Token& token : tokens) positions_[token.term].push_back(token.position);
    }

    void mark(const QueryNode& node) {
        if (node.exact) return;
        if (!node.pattern) return mark_words(node);
        for (const auto& [term, positions] : positions_) {
            if (node.pattern->matches(term)) marked_.insert(marked_.end(), positions.begin(), positions.end());
        }
    }

    [[nodiscard]] std::vector<const Token*> take() {
        std::ranges::sort(marked_);
        std::vector<const Token*> marks;
        for (const Token& token : tokens_) {
            if (std::ranges::binary_search(marked_, token.position)) marks.push_back(&token);
        }
        return marks;
    }

private:
    void mark_words(const QueryNode& node) {
        ProximityFinder finder(node.terms, node.slop);
        for (std::size_t word = 0; word < node.terms.size(); ++word) {
            const auto found = positions_.find(node.terms[word].text);
            if (found == positions_.end()) return;
            finder.set_positions(word, found->second);
        }
        finder.for_each_match([&](std::uint32_t /*spread*/) {
            for (std::size_t word = 0; word < node.terms.size(); ++word) marked_.push_back(finder.position(word));
        });
    }

    std::span<const Token> tokens_;
    std::unordered_map<std::string_view, std::vector<std::uint32_t>> positions_;
    std::vector<std::uint32_t> marked_;
};

/// The places of the exact strings, as tokens whose term is the string's number.
std::vector<Token> exact_places(std::span<const QueryNode* const> sought, std::string_view text) {
    std::vector<Token> places;
    for (const auto [number, node] : std::views::enumerate(sought)) {
        if (!node->exact) continue;
        const std::string& string = node->exact->text;
        for (std::size_t at = text.find(string); at < text.size(); at = text.find(string, at + string.size())) {
            places.push_back({.term = ' ' + std::to_string(number), .begin = at, .end = at + string.size()});
        }
    }
    return places;
}

struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The number of different terms, then of marks.
using Merit = std::pair<std::size_t, std::size_t>;

/// From the first to the last of the marks that fit a snippet and have the greatest merit.
std::pair<Stretch, Merit> best_marks(std::span<const Token* const> marks) {
    Stretch best;
    Merit best_merit;
    std::unordered_map<std::string_view, std::size_t> inside;
    for (std::size_t first = 0, last = 0; last < marks.size(); ++last) {
        ++inside[marks[last]->term];
        for (; first < last && marks[last]->end - marks[first]->begin > snippet_bytes; ++first) {
            if (--inside[marks[first]->term] == 0) inside.erase(marks[first]->term);
        }
        if (const std::pair merit(inside.size(), last - first); merit > best_merit) {
            best_merit = merit;
            best = {marks[first]->begin, marks[last]->end};
        }
    }
    return {best, best_merit};
}

/// Adds text on both sides, up to the size of a snippet, without cutting a word.
Stretch widen(Stretch core, std::string_view text, std::span<const Stretch> words) {
    const std::size_t spare = snippet_bytes - std::min(snippet_bytes, core.end - core.begin);
    const std::size_t before = std::min(core.begin, spare - std::min(spare / 2, text.size() - core.end));
    Stretch wide{whole_characters(text, core.begin - before).size(),
                 whole_characters(text, core.end + spare - before).size()};
    const auto within = std::ranges::lower_bound(words, wide.begin, {}, &Stretch::begin);
    if (wide.begin > 0 && within != words.end()) wide.begin = std::min(core.begin, within->begin);
    const auto beyond = std::ranges::upper_bound(words, wide.end, {}, &Stretch::end);
    if (wide.end < text.size() && beyond != words.begin()) wide.end = std::max(core.end, beyond[-1].end);
    return wide;
}

void append_on_one_line(std::string& out, std::string_view text) {
    std::string line;
    for (const char character : text) {
        const bool is_space = character == ' ' || (character >= '\t' && character <= '\r');
        if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : character;
    }
    out += printable(line);
}

std::pair<std::string, Merit> snippet_of_field(const FieldText& field, const std::optional<QueryNode>& query,
                                               Analyzer& analyzer, std::string_view open, std::string_view close) {
    const std::string_view text = field.text;
    std::vector<const QueryNode*> sought;
    if (query) list_sought(*query, field, sought);
    TermSieve sieve;
    for (const QueryNode* node : sought) sieve.admit(*node);
    std::vector<Stretch> words;
    std::vector<Token> tokens;
    analyzer.for_each_token(text, [&](std::string_view term, std::uint32_t position, std::string_view word) {
        const auto begin = static_cast<std::size_t>(word.data() - text.data());
        words.push_back({begin, begin + word.size()});
        if (sieve.may_match(term)) tokens.push_back({std::string(term), position, begin, begin + word.size()});
    });
    TokenMarker marker(tokens);
    for (const QueryNode* node : sought) marker.mark(*node);
    std::vector<const Token*> marks = marker.take();
    const std::vector<Token> places = exact_places(sought, text);
    for (const Token& place : places) marks.push_back(&place);
    std::ranges::stable_sort(marks, {}, &Token::begin);
    const auto [core, merit] = best_marks(marks);
    const Stretch shown = widen(core, text, words);

    std::string snippet = shown.begin > 0 ? "... " : "";
    std::size_t done = shown.begin;
    for (const Token* mark : marks) {
        if (mark->end <= done || mark->end > shown.end) continue;
        const std::size_t begin = std::max(mark->begin, done);
        append_on_one_line(snippet, text.substr(done, begin - done));
        snippet += open;
        append_on_one_line(snippet, text.substr(begin, mark->end - begin));
        snippet += close;
        done = mark->end;
    }
    append_on_one_line(snippet, text.substr(done, shown.end - done));
    return {shown.end < text.size() ? snippet + " ..." : snippet, merit};
}

}  // namespace

std::string make_snippet(std::span<const FieldText> texts, const Schema& schema, const std::optional<QueryNode>& query,
                         Analyzer& analyzer, std::string_view open, std::string_view close) {
    std::string best;
    std::optional<Merit> best_merit;
    for (const FieldText& text : texts) {
        if (text.text.empty()) continue;
        const auto [snippet, merit] = snippet_of_field(text, query, analyzer, open, close);
        if (best_merit && merit <= *best_merit) continue;
        best_merit = merit;
        best = schema.texts() > 1 ? printable(schema[text.field].name) + ": " + snippet : snippet;
    }
    return best;
}

}  // namespace mpindex
