#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mpindex/error.hpp"
#include "mpindex/ranking.hpp"

namespace mpindex {

/// How a query's text is read. docs/searching.md describes each.
enum class Syntax : std::uint8_t {
    full,    ///< words, operators, groups, phrases, fields, patterns and ranges
    plain,   ///< a bag of words, whatever characters it holds
    phrase,  ///< one literal phrase
    exact,   ///< one string, to be found in the stored text with its case and punctuation
};

/// What a clause means to its group. Scores are added in this order.
enum class ClauseRole : std::uint8_t { required, optional, excluded };

/// One end of a range: a number, or a date of ISO 8601, which stands for all its year, month or day.
struct RangeEnd {
    /// An open end.
    RangeEnd() = default;
    RangeEnd(std::string text, bool is_included = true);  // NOLINT(google-explicit-constructor)
    RangeEnd(double number, bool is_included = true);     // NOLINT(google-explicit-constructor)

    std::optional<std::string> value;
    bool included = true;
};

struct Query;

/// A query as a tree, for a program that should not have to escape text or print weights. Its texts are UTF-8, and
/// hold no operators but those of a wildcard or expression. It means what the same query means as text, under the same
/// limits:
///
///     index.search(Clause::group({Clause::phrase("red fox").required(), Clause::term("den").weighted(0.5)}));
struct Clause {
    enum class Kind : std::uint8_t {
        group,     ///< its required clauses; without any, one of the optional; without those, all but the excluded
        words,     ///< any of the terms that the analyzer makes of the text
        term,      ///< one term as indexed
        phrase,    ///< the terms that the analyzer makes of the text, at most `distance` moves from that order
        prefix,    ///< any term that starts with the folded text
        wildcard,  ///< any term like the folded text, with * for any characters, ? for one, and \ to escape
        fuzzy,     ///< any term at most `distance` edits from the folded text
        regex,     ///< any term that the text matches whole, as an expression of RE2
        range,     ///< a number or date from `low` to `high`
        exact,     ///< the text as a string in the stored text, with its case and punctuation
    };

    Kind kind = Kind::group;
    std::string text{};
    std::uint32_t distance = 0;
    std::vector<Clause> clauses{};  ///< a group without any matches nothing
    ClauseRole role = ClauseRole::optional;
    float weight = 1;
    /// If empty, that of its group, or else all text fields. In a field of keywords, numbers or dates, the text of
    /// words, a term or a phrase is one exact value.
    std::string field{};
    RangeEnd low{};
    RangeEnd high{};

    [[nodiscard]] static Clause group(std::vector<Clause> clauses);
    /// Every document, at score 0.
    [[nodiscard]] static Clause everything();
    [[nodiscard]] static Clause words(std::string text);
    [[nodiscard]] static Clause term(std::string term);
    [[nodiscard]] static Clause phrase(std::string text, std::uint32_t slop = 0);
    [[nodiscard]] static Clause prefix(std::string start);
    [[nodiscard]] static Clause wildcard(std::string pattern);
    [[nodiscard]] static Clause fuzzy(std::string word, std::uint32_t edits);
    [[nodiscard]] static Clause regex(std::string expression);
    [[nodiscard]] static Clause exact(std::string text);
    [[nodiscard]] static Clause keyword(std::string field, std::string value);
    [[nodiscard]] static Clause range(std::string field, RangeEnd low, RangeEnd high);

    /// Each gives a changed copy.
    [[nodiscard]] Clause in(std::string name) const;
    [[nodiscard]] Clause required() const;
    [[nodiscard]] Clause excluded() const;
    [[nodiscard]] Clause weighted(float factor) const;

    operator Query() const;  // NOLINT(google-explicit-constructor)
};

/// What feedback adds to a query: terms as indexed, each with its weight, which are optional and search all text
/// fields. What the query requires or excludes stays so.
struct Expansion {
    double query_factor = 1;  ///< multiplies the query's own weights
    std::vector<std::pair<std::string, float>> terms{};
};

/// UTF-8 text, whose words pass through the analyzer of the index that is asked; or else a tree.
struct Query {
    std::string text{};
    Syntax syntax = Syntax::full;
    /// The words, between white space, are terms as indexed. That is always so in an index of weights.
    bool pretokenized = false;
    std::optional<Clause> tree{};
    std::optional<Expansion> expansion{};  ///< set by `expand`, of feedback.hpp
};

inline constexpr std::size_t max_query_bytes = 1'000'000;
inline constexpr std::size_t max_query_terms = 10'000;
inline constexpr std::size_t max_query_prefixes = 100;  ///< with all other patterns, and exact strings
inline constexpr std::size_t max_query_depth = 50;
inline constexpr std::size_t max_pattern_bytes = 1000;
inline constexpr std::uint32_t max_fuzzy_edits = 2;
inline constexpr int max_pattern_steps = 100'000;  ///< of the program that RE2 makes of a regular expression

/// A query that is malformed or over a limit. For text, the message shows the place.
class QueryError : public UsageError {
public:
    QueryError(std::string_view query, std::size_t offset, std::string_view cause);
    explicit QueryError(std::string_view cause);

    /// The byte of the query at which the fault lies; 0 for a tree.
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    std::size_t offset_ = 0;
};

}  // namespace mpindex
