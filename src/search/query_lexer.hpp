#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mpindex {

struct Lexeme {
    enum class Kind : std::uint8_t { word, prefix, phrase, open, close, both, either, require, exclude, end };

    Kind kind = Kind::end;
    std::size_t offset = 0;
    std::string text;  ///< without quotes, escapes or a prefix's star
    std::uint32_t slop = 0;
    std::optional<float> boost;
};

/// Cuts a query in the full syntax into lexemes. Throws QueryError, also for the parts of Lucene's syntax that are not
/// supported, since taking them for words would answer another question.
class QueryLexer {
public:
    explicit QueryLexer(std::string_view query) : query_(query) {}

    [[nodiscard]] Lexeme next();

private:
    [[nodiscard]] std::size_t space_at(std::size_t offset) const;
    [[nodiscard]] bool ends_word(std::size_t offset) const;
    [[nodiscard]] bool take(char expected);
    [[nodiscard]] char take_character();
    [[nodiscard]] std::string_view take_rest_of_word();
    void read_phrase(Lexeme& lexeme);
    void read_word(Lexeme& lexeme);
    void read_boost(Lexeme& lexeme);
    [[nodiscard]] bool starts_inner_question() const;
    [[nodiscard]] bool starts_expression() const;
    [[noreturn]] void refuse(std::string_view cause) const;
    void refuse_unsupported(std::size_t word_offset) const;

    std::string_view query_;
    std::size_t at_ = 0;
};

}  // namespace mpindex
