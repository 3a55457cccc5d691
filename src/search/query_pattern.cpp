#include "search/query_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

using PatternParts = std::span<const TermPattern::Part>;

std::string literal_text(PatternParts parts) {
    std::string text;
    for (const TermPattern::Part& part : parts) text += part.text;
    return text;
}

/// Tries some texts that fit the wildcards, since the literal text alone may be a stop word, or end in a mark that only
/// the inside of a word keeps, as in `don'*` and `3.*`.
bool can_be_one_word(Analyzer& analyzer, PatternParts parts, const TermPattern& pattern) {
    const std::string literal = literal_text(parts);
    const std::string first_character(literal.begin(),
                                      std::find_if_not(literal.begin() + 1, literal.end(), is_continuation_byte));
    return std::ranges::any_of(
        std::array<std::string, 4>{"", "x", "0", first_character}, [&](const std::string& filler) {
            std::string whole;
            for (const TermPattern::Part& part : parts) {
                if (part.wildcard == '?' && filler.empty()) return false;
                whole += part.wildcard != 0 ? part.text + filler : part.text;
            }
            const std::vector<Token> tokens = analyzer.analyze(whole);
            return tokens.size() == 1 &&
                   (tokens[0].end - tokens[0].begin == whole.size() || pattern.matches(tokens[0].term));
        });
}

void require_one_word(Analyzer& analyzer, PatternParts parts, const TermPattern& pattern, char sign) {
    const std::string literal = literal_text(parts);
    if (analyzer.fold(literal).empty()) {
        throw UsageError(fmt::format("the analyzer leaves nothing of this; put letters or digits beside the {}", sign));
    }
    if (can_be_one_word(analyzer, parts, pattern)) return;
    throw UsageError(
        fmt::format("the analyzer does not keep this as one word; write \"{0:.80}\" in quotes and without the {1}, "
                    "use {1} on a single word, or write \\{1} for the character itself",
                    printable(literal), sign));
}

/// A stem can be shorter than its word, and `collision*` must still find "collision".
void include_stem(Analyzer& analyzer, const std::string& word, TermPattern& pattern) {
    const std::vector<Token> tokens = analyzer.analyze(word);
    if (tokens.size() == 1 && tokens[0].begin == 0 && tokens[0].end == word.size()) pattern.include(tokens[0].term);
}

}  // namespace

TermPattern analysed_wildcard(Analyzer& analyzer, PatternParts parts) {
    std::vector<TermPattern::Part> folded;
    for (const TermPattern::Part& part : parts) folded.push_back({analyzer.fold(part.text), part.wildcard});
    TermPattern pattern = TermPattern::wildcard(folded);
    require_one_word(analyzer, parts, pattern, parts[0].wildcard == '?' ? '?' : '*');
    if (parts.size() == 1 && parts[0].wildcard != '?') include_stem(analyzer, parts[0].text, pattern);
    return pattern;
}

TermPattern analysed_fuzzy(Analyzer& analyzer, const std::string& word, std::uint32_t edits) {
    TermPattern pattern = TermPattern::fuzzy(analyzer.fold(word), edits);
    require_one_word(analyzer, std::array{TermPattern::Part{word, '*'}}, pattern, '~');
    include_stem(analyzer, word, pattern);
    return pattern;
}

}  // namespace mpindex
