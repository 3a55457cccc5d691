#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/error.hpp"
#include "mpindex/ranking.hpp"

namespace mpindex {

/// How a query's text is read. docs/searching.md describes each.
enum class Syntax : std::uint8_t {
    full,    ///< words, operators, groups, phrases and prefixes
    plain,   ///< a bag of words, whatever characters it holds
    phrase,  ///< one literal phrase
};

/// UTF-8 text, whose words pass through the analyzer of the index that is asked.
struct Query {
    std::string text;
    Syntax syntax = Syntax::full;
};

inline constexpr std::size_t max_query_bytes = 1'000'000;
inline constexpr std::size_t max_query_terms = 10'000;
inline constexpr std::size_t max_query_prefixes = 100;
inline constexpr std::size_t max_query_depth = 50;
inline constexpr std::uint32_t max_fuzzy_edits = 2;
inline constexpr int max_pattern_steps = 100'000;  ///< of the program that RE2 makes of a regular expression

/// A query that is malformed or over a limit. The message shows the place.
class QueryError : public UsageError {
public:
    QueryError(std::string_view query, std::size_t offset, std::string_view cause);

    /// The byte of the query at which the fault lies.
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    std::size_t offset_;
};

}  // namespace mpindex
