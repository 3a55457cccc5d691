#include "search/term_pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "mpindex/error.hpp"
#include "mpindex/query.hpp"

namespace mpindex {
namespace {

/// For the program of one expression and the states that it learns.
constexpr std::int64_t expression_bytes = 4 << 20;

std::shared_ptr<const RE2> compile_expression(const std::string& expression, bool ignores_case) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_dot_nl(true);
    options.set_never_capture(true);
    options.set_case_sensitive(!ignores_case);
    options.set_max_mem(expression_bytes);
    auto compiled = std::make_shared<const RE2>(expression, options);
    if (compiled->error_code() == RE2::ErrorPatternTooLarge || compiled->ProgramSize() > max_pattern_steps) {
        throw UsageError(
            fmt::format("a regular expression can compile to at most {} steps; use fewer or smaller repeats",
                        with_commas(max_pattern_steps)));
    }
    if (!compiled->ok()) throw UsageError("bad regular expression: " + printable(compiled->error()));
    return compiled;
}

/// What all matches begin with, as far as RE2 can tell.
std::string common_start(const RE2& expression) {
    constexpr int longest_start = 32;
    std::string least;
    std::string greatest;
    if (!expression.PossibleMatchRange(&least, &greatest, longest_start)) return "";
    least.erase(std::ranges::mismatch(least, greatest).in1, least.end());
    return least;
}

char32_t take_code_point(std::string_view text, std::size_t& at) {
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(text.data(), at, text.size(), code);
    return static_cast<char32_t>(code);
}

}  // namespace

std::vector<TermPattern::Part> TermPattern::parts_of(std::string_view text) {
    std::vector<Part> parts;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (parts.empty() || parts.back().wildcard != 0) parts.emplace_back();
        if (text[at] == '*' || text[at] == '?') {
            parts.back().wildcard = text[at];
        } else {
            if (text[at] == '\\' && at + 1 < text.size()) ++at;
            parts.back().text += text[at];
        }
    }
    return parts;
}

TermPattern TermPattern::wildcard(std::span<const Part> parts) {
    if (parts.size() == 1 && parts[0].wildcard == '*') return {Kind::prefix, parts[0].text};
    std::string expression;
    for (const Part& part : parts) {
        expression += RE2::QuoteMeta(part.text) + (part.wildcard == '*' ? ".*" : part.wildcard == '?' ? "." : "");
    }
    TermPattern pattern(Kind::expression, parts.empty() ? "" : parts[0].text);
    pattern.expression_ = compile_expression(expression, false);
    for (const Part& part : parts | std::views::drop(1)) {
        if (part.text.size() > pattern.inner_text_.size()) pattern.inner_text_ = part.text;
    }
    return pattern;
}

TermPattern TermPattern::fuzzy(std::string_view word, std::uint32_t edits) {
    TermPattern pattern(Kind::fuzzy, std::string(edits == 0 ? word : ""));
    for (std::size_t at = 0; at < word.size();) pattern.word_ += take_code_point(word, at);
    pattern.edits_ = std::min(edits, max_fuzzy_edits);
    return pattern;
}

TermPattern TermPattern::regex(const std::string& expression, bool folded_terms) {
    std::shared_ptr<const RE2> exact = compile_expression(expression, false);
    std::string start = common_start(*exact);
    if (folded_terms) {
        // Only of an ASCII letter is it plain which of its cases the terms have.
        start.erase(std::ranges::find_if(start, [](unsigned char byte) { return byte >= 0x80; }), start.end());
        for (char& letter : start) letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
    }
    TermPattern pattern(Kind::expression, std::move(start));
    pattern.expression_ = folded_terms ? compile_expression(expression, true) : std::move(exact);
    return pattern;
}

TermPattern TermPattern::around(WordFragment fragment) {
    TermPattern pattern(Kind::fragment, fragment.starts_word ? fragment.letters : "");
    pattern.fragment_ = std::move(fragment);
    return pattern;
}

void TermPattern::include(const std::string& term) {
    included_ = term;
    if (prefix_.starts_with(term)) {
        starts_ = {term};
    } else if (!term.starts_with(prefix_)) {
        starts_.push_back(term);
    }
}

bool TermPattern::matches(std::string_view term) const {
    if (term == included_) return true;
    if (!term.starts_with(prefix_)) return false;
    if (kind_ == Kind::fuzzy) return is_near(term);
    if (kind_ == Kind::fragment) return fragment_.may_be_in(term);
    if (kind_ == Kind::prefix) return true;
    return term.contains(inner_text_) && RE2::FullMatch({term.data(), term.size()}, *expression_);
}

/// Fills the usual table of distances between starts of the term and of the word, a row for each character of the term,
/// but only near its diagonal: cell i of row r is for the first r + i - max_fuzzy_edits characters of the word.
bool TermPattern::is_near(std::string_view term) const {
    constexpr std::size_t width = 2 * max_fuzzy_edits + 1;
    constexpr std::uint32_t far = max_fuzzy_edits + 1;
    using Row = std::array<std::uint32_t, width + 1>;
    if (term.size() + edits_ < word_.size()) return false;
    Row above{};
    above.fill(far);
    Row two_above = above;
    for (std::uint32_t size = 0; size <= max_fuzzy_edits; ++size) above[max_fuzzy_edits + size] = size;
    std::size_t read = 0;
    char32_t previous = 0;
    for (std::size_t at = 0; at < term.size();) {
        const char32_t code = take_code_point(term, at);
        ++read;
        Row row{};
        row.fill(far);
        for (std::size_t i = 0; i < width; ++i) {
            const std::size_t size = read + i - max_fuzzy_edits;
            if (size > word_.size()) continue;  // also where it would be negative
            row[i] = std::min(above[i + 1], i > 0 ? row[i - 1] : far) + 1;
            if (size > 0) row[i] = std::min(row[i], above[i] + (word_[size - 1] == code ? 0 : 1));
            if (size > 1 && word_[size - 2] == code && word_[size - 1] == previous) {
                row[i] = std::min(row[i], two_above[i] + 1);
            }
        }
        if (std::ranges::min(row) > edits_) return false;
        two_above = std::exchange(above, row);
        previous = code;
    }
    const std::size_t last = word_.size() + max_fuzzy_edits - read;
    return last < width && above[last] <= edits_;
}

}  // namespace mpindex
