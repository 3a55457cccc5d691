#pragma once

#include <span>
#include <string_view>

#include "mpindex/analysis.hpp"
#include "search/query_group.hpp"

namespace mpindex {

/// Makes the nodes of one query for one index, from its text or its tree alike, and holds them to the limits.
/// A fault throws UsageError with the cause alone, since only the caller knows the place.
class QueryBuilder {
public:
    QueryBuilder(Analyzer& analyzer, const IndexSettings& settings) : analyzer_(analyzer), settings_(settings) {}

    [[nodiscard]] MaybeNode term(std::string_view term);
    [[nodiscard]] MaybeNode any_word(std::string_view text);
    /// Text without spaces, as `parts_of_word` reads it.
    [[nodiscard]] MaybeNode word(std::string_view text);
    [[nodiscard]] MaybeNode phrase(std::string_view text, std::uint32_t slop);
    [[nodiscard]] MaybeNode prefix(const std::string& text);

    /// Call before the clauses of a group that lies inside `depth - 1` others.
    static void check_depth(std::size_t depth);
    static void boost(QueryNode& node, float factor);

private:
    [[nodiscard]] std::vector<Token> analyze(std::string_view text);
    [[nodiscard]] bool can_start_a_word(const std::string& text, std::string_view folded);

    Analyzer& analyzer_;
    const IndexSettings& settings_;
    std::size_t terms_ = 0;
    std::size_t prefixes_ = 0;
};

}  // namespace mpindex
