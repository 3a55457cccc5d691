#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/fields.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

struct Lexeme {
    enum class Kind : std::uint8_t {
        word,
        phrase,
        wildcard,
        fuzzy,
        regex,
        range,
        everything,
        open,
        close,
        both,
        either,
        require,
        exclude,
        end,
    };

    Kind kind = Kind::end;
    std::size_t offset = 0;
    QueryField field{};          ///< named before it, or before a group around it
    std::string text{};          ///< without quotes or slashes; only a wildcard or expression keeps its escapes
    std::uint32_t distance = 0;  ///< a phrase's slop, or a fuzzy word's edits
    RangeEnd low{};
    RangeEnd high{};
    std::optional<float> boost{};
};

/// Cuts a query in the full syntax into lexemes. Throws QueryError, also for a sign that stands where it cannot work,
/// since taking it for punctuation would answer another question.
class QueryLexer {
public:
    QueryLexer(std::string_view query, const Schema& schema) : query_(query), schema_(schema) {}

    [[nodiscard]] Lexeme next();

private:
    [[nodiscard]] std::size_t space_at(std::size_t offset) const;
    [[nodiscard]] std::size_t after_spaces(std::size_t offset) const;
    [[nodiscard]] bool ends_word(std::size_t offset) const;
    [[nodiscard]] std::size_t end_of_word(std::size_t offset) const;
    [[nodiscard]] std::size_t end_of_expression(std::size_t offset) const;
    [[nodiscard]] bool is_text(QueryField field) const { return !field || *field < schema_.texts(); }
    [[nodiscard]] bool is_column(QueryField field) const { return field && *field >= schema_.first_number(); }
    [[nodiscard]] bool on(std::string_view text) const { return query_.substr(at_).starts_with(text); }
    [[nodiscard]] bool on_sign(QueryField field) const;
    [[nodiscard]] bool on_range(QueryField field) const;
    [[nodiscard]] std::size_t end_of_questions() const;
    [[nodiscard]] bool continues_word(std::size_t offset) const;
    [[noreturn]] void refuse(std::string_view cause) const;
    void refuse_comparison() const;

    [[nodiscard]] bool take(std::string_view expected);
    [[nodiscard]] char take_character();
    [[nodiscard]] std::string_view take_rest_of_word();
    [[nodiscard]] QueryField take_field();
    [[nodiscard]] std::string take_quoted(bool refuses_wildcards);
    [[nodiscard]] RangeEnd take_range_end();
    void read_operand(Lexeme& lexeme);
    void read_phrase(Lexeme& lexeme);
    void read_word(Lexeme& lexeme);
    void read_edits(Lexeme& lexeme);
    void read_range(Lexeme& lexeme);
    void read_bound(Lexeme& lexeme);
    void read_boost(Lexeme& lexeme);

    std::string_view query_;
    const Schema& schema_;
    std::size_t at_ = 0;
    std::vector<QueryField> group_fields_;  // of the groups that are open
};

}  // namespace mpindex
