#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

/// Text helpers for the syntax of formats, which is ASCII whatever the locale.
namespace mpindex::ascii {

inline constexpr std::size_t npos = std::string_view::npos;
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return static_cast<unsigned char>((c | 0x20) - 'a') < 26;
}
constexpr char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

constexpr std::string_view trim_front(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    return text;
}
constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return trim_front(text);
}
constexpr std::string_view without_bom(std::string_view text) {
    const bool has_mark = text.size() >= 3 && text[0] == '\xEF' && text[1] == '\xBB' && text[2] == '\xBF';
    return has_mark ? text.substr(3) : text;
}

/// Removes the text up to and including the first `separator` from `rest`, and returns it without the separator.
constexpr std::string_view take_until(std::string_view& rest, char separator) {
    const std::string_view taken = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
    return taken;
}

// The rest ignore letter case.

constexpr bool same(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (lower(a[i]) != lower(b[i])) return false;
    }
    return true;
}
constexpr bool starts(std::string_view text, std::string_view prefix) {
    return same(text.substr(0, prefix.size()), prefix);
}
[[gnu::always_inline]] constexpr bool is_one_of(std::string_view text,
                                                std::initializer_list<std::string_view> choices) {
    for (const std::string_view choice : choices) {
        if (choice.size() == text.size() && same(text, choice)) return true;
    }
    return false;
}

/// Fast when `needle` starts with a character that is not a letter.
constexpr std::size_t find(std::string_view text, std::string_view needle, std::size_t from = 0) {
    for (; from < text.size(); ++from) {
        if (!is_letter(needle[0]) && (from = text.find(needle[0], from)) == npos) break;
        if (starts(text.substr(from), needle)) return from;
    }
    return npos;
}
constexpr bool contains(std::string_view text, std::string_view needle) {
    return find(text, needle) != npos;
}

}  // namespace mpindex::ascii
