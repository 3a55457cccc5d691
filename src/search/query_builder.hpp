#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mpindex/analysis.hpp"
#include "search/query_group.hpp"

namespace mpindex {

/// Makes the nodes of one query for one index, from its text or its tree alike, and holds them to the limits.
/// A fault throws UsageError with the cause alone, since only the caller knows the place.
class QueryBuilder {
public:
    QueryBuilder(Analyzer& analyzer, const IndexSettings& settings, bool pretokenized)
        : analyzer_(analyzer), settings_(settings), pretokenized_(pretokenized || settings.schema.has_weights()) {}

    [[nodiscard]] const Schema& schema() const { return settings_.schema; }

    /// In a field of keywords, numbers or dates, each of these five takes its text for one exact value.
    [[nodiscard]] MaybeNode term(QueryField field, std::string_view term);
    [[nodiscard]] MaybeNode any_word(QueryField field, std::string_view text);
    /// Text without spaces, as `parts_of_word` reads it.
    [[nodiscard]] MaybeNode word(QueryField field, std::string_view text);
    [[nodiscard]] MaybeNode phrase(QueryField field, std::string_view text, std::uint32_t slop);
    /// Throws Error if the index stores no text.
    [[nodiscard]] MaybeNode exact(QueryField field, std::string_view text);

    [[nodiscard]] MaybeNode wildcard(QueryField field, const std::vector<TermPattern::Part>& parts);
    [[nodiscard]] MaybeNode fuzzy(QueryField field, const std::string& word, std::uint32_t edits);
    [[nodiscard]] MaybeNode regex(QueryField field, const std::string& expression);
    [[nodiscard]] MaybeNode range(QueryField field, const RangeEnd& low, const RangeEnd& high);

    /// Call before the clauses of a group that lies inside `depth - 1` others.
    static void check_depth(std::size_t depth);
    static void boost(QueryNode& node, float factor);

private:
    [[nodiscard]] bool is_text(QueryField field) const { return !field || *field < schema().texts(); }
    [[nodiscard]] bool is_column(QueryField field) const { return field && *field >= schema().first_number(); }
    [[nodiscard]] bool is_analysed(QueryField field) const { return is_text(field) && !pretokenized_; }
    [[nodiscard]] std::vector<Token> analyze(std::string_view text);
    void count_pattern(QueryField field, std::size_t bytes);

    Analyzer& analyzer_;
    const IndexSettings& settings_;
    bool pretokenized_;
    std::size_t terms_ = 0;
    std::size_t patterns_ = 0;
};

}  // namespace mpindex
