#include "search/query_lexer.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "mpindex/query.hpp"

namespace mpindex {
namespace {

using LexemeKind = Lexeme::Kind;

constexpr std::array<std::pair<std::string_view, LexemeKind>, 5> operator_words{{{"AND", LexemeKind::both},
                                                                                 {"&&", LexemeKind::both},
                                                                                 {"OR", LexemeKind::either},
                                                                                 {"||", LexemeKind::either},
                                                                                 {"NOT", LexemeKind::exclude}}};

bool is_number_character(char character) {
    return (character >= '0' && character <= '9') || character == '.';
}

/// Whether a word before a colon must have been meant for a field, unlike those of 12:30 and example.org:80.
bool looks_like_a_field(std::string_view name, const Schema& schema) {
    const auto is_dotted = [](std::string_view each) { return each.contains('.'); };
    if (is_dotted(name) && std::ranges::none_of(schema.fields(), is_dotted, &Field::name)) return false;
    const auto starts = [](char byte) { return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_'; };
    return !name.empty() && starts(name[0]) && std::ranges::all_of(name, [&](char byte) {
        return starts(byte) || is_number_character(byte) || byte == '-' || (byte & 0x80) != 0;
    });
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

std::size_t QueryLexer::after_spaces(std::size_t offset) const {
    while (const std::size_t bytes = space_at(offset)) offset += bytes;
    return offset;
}

bool QueryLexer::ends_word(std::size_t offset) const {
    return offset >= query_.size() || space_at(offset) > 0 ||
           std::string_view("()\"^").find(query_[offset]) != std::string_view::npos;
}

std::size_t QueryLexer::end_of_word(std::size_t offset) const {
    while (!ends_word(offset)) offset += query_[offset] == '\\' ? 2 : 1;
    return std::min(offset, query_.size());
}

/// 0 unless an expression starts there. One has no white space and no bare slash inside, so /usr/bin/ is a word.
std::size_t QueryLexer::end_of_expression(std::size_t offset) const {
    if (!query_.substr(offset).starts_with('/')) return 0;
    std::size_t end = offset + 1;
    while (end < query_.size() && query_[end] != '/' && space_at(end) == 0) end += query_[end] == '\\' ? 2 : 1;
    return end > offset + 1 && end < query_.size() && query_[end] == '/' && ends_word(end + 1) ? end + 1 : 0;
}

/// A sign that stands alone is punctuation, as in "foxes - a history", and one before a number is part of it.
bool QueryLexer::on_sign(QueryField field) const {
    if (!(on("+") || on("-") || on("!")) || at_ + 1 == query_.size()) return false;
    if (!on("!") && is_column(field) && schema_[*field].kind == FieldKind::number &&
        is_number_character(query_[at_ + 1])) {
        return on("+");
    }
    return space_at(at_ + 1) == 0 && query_[at_ + 1] != ')';
}

bool QueryLexer::on_range(QueryField field) const {
    if (!on("[") && !on("{")) return false;
    return is_column(field) || query_.substr(after_spaces(end_of_word(at_))).starts_with("TO ");
}

std::size_t QueryLexer::end_of_questions() const {
    return std::min(query_.find_first_not_of('?', at_), query_.size());
}

/// Question marks are wildcards only where the word goes on after them.
bool QueryLexer::continues_word(std::size_t offset) const {
    if (offset == query_.size()) return false;
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(query_.data(), offset, query_.size(), code);
    return code == '*' || code == '_' || (U_GET_GC_MASK(code) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

void QueryLexer::refuse(std::string_view cause) const {
    throw QueryError(query_, at_, fmt::format("{}; write \\{} for the character itself", cause, query_[at_]));
}

bool QueryLexer::take(std::string_view expected) {
    if (!on(expected)) return false;
    at_ += expected.size();
    return true;
}

char QueryLexer::take_character() {
    if (take("\\") && at_ == query_.size()) {
        throw QueryError(query_, at_ - 1, "nothing follows the backslash; write \\\\ for the character itself");
    }
    return query_[at_++];
}

std::string_view QueryLexer::take_rest_of_word() {
    const std::size_t begin = std::exchange(at_, end_of_word(at_));
    return query_.substr(begin, at_ - begin);
}

/// As words, `language=en` and `score > 1` would match nothing, or the wrong documents.
void QueryLexer::refuse_comparison() const {
    for (const Field& field : std::span(schema_.fields()).subspan(schema_.texts())) {
        if (!on(field.name)) continue;
        const std::string_view rest = query_.substr(after_spaces(at_ + field.name.size()));
        if (rest.empty() || !std::string_view("=<>").contains(rest[0])) continue;
        throw QueryError(query_, at_,
                         fmt::format("a colon must follow a field, as in {}:{}; put this in quotes if it is text",
                                     field.name, rest[0] == '=' ? "VALUE" : ">=VALUE"));
    }
}

/// Passes `name:` and any spaces, if they are there. `://` and `::` are text.
QueryField QueryLexer::take_field() {
    const std::string_view word = query_.substr(at_, end_of_word(at_) - at_);
    const std::string_view name = word.substr(0, word.find(':'));
    if (name.size() == word.size()) return std::nullopt;
    const std::size_t after = at_ + name.size() + 1;
    const std::size_t value = after_spaces(after);
    const std::string_view rest = query_.substr(after);
    if (value == query_.size() || query_[value] == ')' || rest.starts_with(':') || rest.starts_with("//")) {
        return std::nullopt;
    }
    const QueryField field = schema_.find(name);
    if (field) {
        at_ = value;
    } else if (looks_like_a_field(name, schema_) && value == after &&
               (rest[0] != '/' || end_of_expression(after) > 0)) {
        at_ += name.size();
        refuse(
            fmt::format("the index has no field \"{:.80}\"; its fields are {}", printable(name), schema_.describe()));
    }
    return field;
}

std::string QueryLexer::take_quoted(bool refuses_wildcards) {
    const std::size_t quote = at_++;
    std::string text;
    bool in_url = false;
    while (!take("\"")) {
        if (at_ == query_.size()) throw QueryError(query_, quote, "this quote is never closed");
        in_url = on("://") || (in_url && space_at(at_) == 0);
        if (refuses_wildcards && (on("*") || (on("?") && !in_url && continues_word(at_ + 1)))) {
            refuse("a phrase cannot hold a prefix or wildcard");
        }
        text += take_character();
    }
    return text;
}

void QueryLexer::read_phrase(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::phrase;
    lexeme.text = take_quoted(is_text(lexeme.field));
    const std::size_t suffix = at_;
    if (take("*")) throw QueryError(query_, suffix, "a phrase cannot be a prefix");
    if (take("~") && !parse_whole(take_rest_of_word(), lexeme.distance)) {
        throw QueryError(query_, suffix, "a small whole number must follow ~, as in \"red fox\"~2");
    }
}

void QueryLexer::read_edits(Lexeme& lexeme) {
    if (lexeme.kind == LexemeKind::wildcard) refuse("a word cannot be fuzzy and have a wildcard");
    const std::size_t tilde = at_++;
    const std::string_view edits = take_rest_of_word();
    lexeme.kind = LexemeKind::fuzzy;
    lexeme.distance = max_fuzzy_edits;
    if (edits.empty() || (parse_whole(edits, lexeme.distance) && lexeme.distance <= max_fuzzy_edits)) return;
    at_ = tilde;
    refuse(fmt::format("~ can only end a word, with at most {} edits after it, as in fox~1", max_fuzzy_edits));
}

void QueryLexer::read_word(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::word;
    const std::size_t begin = at_;
    const std::size_t end = end_of_word(at_);
    const bool is_url = query_.substr(begin, end - begin).find("://") != std::string_view::npos;
    std::string pattern;
    while (at_ < end) {
        if (on("~") && at_ > begin && !is_url) return read_edits(lexeme);
        const std::size_t size = on("?") ? end_of_questions() - at_ : 1;
        if (on("*") || (on("?") && !is_url && continues_word(at_ + size))) {
            lexeme.kind = LexemeKind::wildcard;
            pattern += query_.substr(at_, size);
            at_ += size;
            continue;
        }
        const bool is_punctuation = on("?") && at_ + size == end && is_text(lexeme.field);
        for (std::size_t i = 0; i < size; ++i) {
            lexeme.text += take_character();
            if (!is_punctuation) pattern += {'\\', lexeme.text.back()};
        }
    }
    if (lexeme.kind == LexemeKind::wildcard) lexeme.text = std::move(pattern);
    for (const auto& [name, kind] : operator_words) {
        if (query_.substr(lexeme.offset, at_ - lexeme.offset) == name) lexeme.kind = kind;
    }
}

RangeEnd QueryLexer::take_range_end() {
    at_ = after_spaces(at_);
    if (on("\"")) return {take_quoted(false)};
    std::string text;
    while (!ends_word(at_) && !on("]") && !on("}")) text += take_character();
    return text == "*" ? RangeEnd() : RangeEnd(text);
}

void QueryLexer::read_range(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::range;
    const std::size_t bracket = at_++;
    const auto take_spaced = [&](std::string_view one, std::string_view other) {
        at_ = after_spaces(at_);
        if (take(one)) return true;
        if (take(other)) return false;
        throw QueryError(query_, bracket, "a range has the form [1 TO 9], with { or } for an end that is not in it");
    };
    lexeme.low = take_range_end();
    lexeme.low.included = query_[bracket] == '[';
    take_spaced("TO", "to");
    lexeme.high = take_range_end();
    lexeme.high.included = take_spaced("]", "}");
}

void QueryLexer::read_bound(Lexeme& lexeme) {
    lexeme.kind = LexemeKind::range;
    RangeEnd& end = query_[at_++] == '>' ? lexeme.low : lexeme.high;
    const bool included = take("=");
    end = take_range_end();
    end.included = included;
}

void QueryLexer::read_operand(Lexeme& lexeme) {
    // Among other words, a * alone is more likely a sign of multiplication.
    const bool is_lone_star = on("*") && at_ == after_spaces(0) && after_spaces(at_ + 1) == query_.size();
    if (is_lone_star || (!lexeme.field && on("*:*") && ends_word(at_ + 3))) {
        lexeme.kind = LexemeKind::everything;
        lexeme.text = take_rest_of_word();
        return;
    }
    if (on("\"")) return read_phrase(lexeme);
    if (on_range(lexeme.field)) return read_range(lexeme);
    if (lexeme.field && (on("<") || on(">"))) {
        if (is_column(lexeme.field)) return read_bound(lexeme);
        refuse("a bound needs a number or date field");
    }
    const std::size_t end = end_of_expression(at_);
    if (end == 0) return read_word(lexeme);
    lexeme.kind = LexemeKind::regex;
    lexeme.text = query_.substr(at_ + 1, end - at_ - 2);
    at_ = end;
}

void QueryLexer::read_boost(Lexeme& lexeme) {
    const std::size_t mark = at_;
    if (!take("^")) return;
    if (!parse_whole(take_rest_of_word(), lexeme.boost.emplace()) || !(*lexeme.boost > 0)) {
        throw QueryError(query_, mark, "a number above 0 must follow ^, as in fox^2");
    }
}

Lexeme QueryLexer::next() {
    at_ = after_spaces(at_);
    Lexeme lexeme{.offset = at_, .field = group_fields_.empty() ? std::nullopt : group_fields_.back()};
    if (at_ == query_.size()) return lexeme;

    if (on_sign(lexeme.field)) {
        lexeme.kind = on("+") ? LexemeKind::require : LexemeKind::exclude;
        lexeme.text = query_[at_++];
        return lexeme;
    }
    if (!lexeme.field) refuse_comparison();
    if (const QueryField named = take_field()) {
        lexeme.field = named;
        if (!is_column(named) && on_sign(named)) refuse("a sign goes before the field, as in -title:fox");
    }
    if (on("^")) throw QueryError(query_, at_, "^ must directly follow a word, phrase or group");
    if (on("(")) {
        group_fields_.push_back(lexeme.field);
        return {.kind = LexemeKind::open, .offset = at_++, .text = "("};
    }
    if (take(")")) {
        lexeme.kind = LexemeKind::close;
        if (!group_fields_.empty()) group_fields_.pop_back();
    } else {
        read_operand(lexeme);
    }
    read_boost(lexeme);
    return lexeme;
}

}  // namespace mpindex
