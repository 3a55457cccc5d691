#include "search/query_lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "mpindex/query.hpp"

namespace mpindex {
namespace {

using LexemeKind = Lexeme::Kind;

constexpr std::array<std::pair<std::string_view, LexemeKind>, 5> operator_words{{{"AND", LexemeKind::both},
                                                                                 {"&&", LexemeKind::both},
                                                                                 {"OR", LexemeKind::either},
                                                                                 {"||", LexemeKind::either},
                                                                                 {"NOT", LexemeKind::exclude}}};

template <class Number>
bool parse_whole(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

bool is_name_character(char character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_';
}

}  // namespace

std::size_t QueryLexer::space_at(std::size_t offset) const {
    const std::string_view rest = query_.substr(offset);
    if (rest.empty()) return 0;
    if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r')) return 1;
    for (const std::string_view space : {"\u00A0", "\u3000"}) {
        if (rest.starts_with(space)) return space.size();
    }
    return 0;
}

bool QueryLexer::ends_word(std::size_t offset) const {
    return offset == query_.size() || space_at(offset) > 0 ||
           std::string_view("()\"^").find(query_[offset]) != std::string_view::npos;
}

bool QueryLexer::take(char expected) {
    if (at_ == query_.size() || query_[at_] != expected) return false;
    ++at_;
    return true;
}

char QueryLexer::take_character() {
    if (take('\\') && at_ == query_.size())
        throw QueryError(query_, at_ - 1, "nothing follows the backslash; write \\\\ for the character itself");
    return query_[at_++];
}

std::string_view QueryLexer::take_rest_of_word() {
    const std::size_t begin = at_;
    while (!ends_word(at_)) ++at_;
    return query_.substr(begin, at_ - begin);
}

void QueryLexer::read_phrase(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::phrase;
    while (!take('"')) {
        if (at_ == query_.size()) throw QueryError(query_, lexeme.offset, "this quote is never closed");
        if (query_[at_] == '*' || (starts_inner_question() && lexeme.text.find("://") == std::string::npos)) {
            refuse("a phrase cannot hold a prefix or wildcard");
        }
        lexeme.text += take_character();
    }
    const std::size_t suffix = at_;
    if (take('*')) throw QueryError(query_, suffix, "a phrase cannot be a prefix");
    if (take('~') && !parse_whole(take_rest_of_word(), lexeme.slop)) {
        throw QueryError(query_, suffix, "a small whole number must follow ~, as in \"red fox\"~2");
    }
}

void QueryLexer::refuse(std::string_view cause) const {
    throw QueryError(query_, at_, fmt::format("{}; write \\{} for the character itself", cause, query_[at_]));
}

bool QueryLexer::starts_inner_question() const {
    return query_[at_] == '?' && !ends_word(at_ + 1) && is_name_character(query_[at_ + 1]);
}

/// An expression has no white space and no bare slash inside, so paths such as /usr/bin/ are words.
bool QueryLexer::starts_expression() const {
    if (query_[at_] != '/') return false;
    std::size_t end = at_ + 1;
    while (end < query_.size() && query_[end] != '/' && space_at(end) == 0) end += query_[end] == '\\' ? 2 : 1;
    return end > at_ + 1 && end < query_.size() && query_[end] == '/' && ends_word(end + 1);
}

void QueryLexer::refuse_unsupported(std::size_t word_offset) const {
    const char character = query_[at_];
    if (at_ == word_offset && starts_expression()) refuse("there are no regular expressions");
    if (character == '*') refuse("* can only end a word, as in bana*");
    if (character == '~' && at_ > word_offset) refuse("~ can only follow a phrase: there is no fuzzy search");
    if (starts_inner_question()) refuse("there is no ? wildcard");
    if (character == ':' && at_ > word_offset && at_ + 1 < query_.size() && space_at(at_ + 1) == 0 &&
        query_[at_ + 1] != ':' && query_[at_ + 1] != '/' &&
        std::all_of(query_.begin() + word_offset, query_.begin() + at_, is_name_character)) {
        refuse("an index has one field, so a query cannot name one");
    }
    if ((character == '[' || character == '{') && at_ == word_offset) {
        const std::size_t space = query_.find(' ', at_);
        if (space != std::string_view::npos && query_.substr(space).starts_with(" TO ")) {
            refuse("there are no range queries");
        }
    }
}

void QueryLexer::read_word(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::word;
    while (!ends_word(at_)) {
        if (at_ > lexeme.offset && ends_word(at_ + 1) && take('*')) {
            lexeme.kind = LexemeKind::prefix;
            return;
        }
        refuse_unsupported(lexeme.offset);
        lexeme.text += take_character();
    }
    for (const auto& [name, kind] : operator_words) {
        if (query_.substr(lexeme.offset, at_ - lexeme.offset) == name) lexeme.kind = kind;
    }
}

void QueryLexer::read_boost(Lexeme& lexeme) {
    const std::size_t mark = at_;
    if (!take('^')) return;
    if (!parse_whole(take_rest_of_word(), lexeme.boost.emplace()) || !(*lexeme.boost > 0)) {
        throw QueryError(query_, mark, "a number above 0 must follow ^, as in fox^2");
    }
}

Lexeme QueryLexer::next() {
    while (const std::size_t bytes = space_at(at_)) at_ += bytes;
    Lexeme lexeme{.offset = at_};
    if (at_ == query_.size()) return lexeme;

    const char first = query_[at_];
    if (first == '^') throw QueryError(query_, at_, "^ must directly follow a word, phrase or group");
    // A sign that stands alone is punctuation, as in "foxes - a history".
    const bool is_sign = (first == '+' || first == '-' || first == '!') && at_ + 1 < query_.size() &&
                         space_at(at_ + 1) == 0 && query_[at_ + 1] != ')';
    if (is_sign || first == '(') {
        lexeme.kind = first == '(' ? LexemeKind::open : first == '+' ? LexemeKind::require : LexemeKind::exclude;
        lexeme.text = query_[at_++];
        return lexeme;
    }
    if (take(')')) {
        lexeme.kind = LexemeKind::close;
    } else if (take('"')) {
        read_phrase(lexeme);
    } else {
        read_word(lexeme);
    }
    read_boost(lexeme);
    return lexeme;
}

}  // namespace mpindex
