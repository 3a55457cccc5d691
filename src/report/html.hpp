#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace mpindex::report {

/// Markup. A plain string becomes part of it only by way of `escaped`.
struct Html {
    std::string markup;

    Html& operator+=(const Html& more) {
        markup += more.markup;
        return *this;
    }
};

/// Any bytes as valid UTF-8 that is text in an element or a quoted attribute. What would be unseen or would reorder its
/// neighbours is spelled out: a bad byte as `\xff`, a control or format character as `\u{202e}`.
[[nodiscard]] std::string escaped(std::string_view text);

template <class Value>
[[nodiscard]] auto as_markup(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return value;
    } else if constexpr (std::is_same_v<Value, Html>) {
        return std::string_view(value.markup);
    } else {
        return escaped(value);
    }
}

/// Formats markup, escaping every value that is not Html already.
template <class... Values>
[[nodiscard]] Html html(fmt::format_string<decltype(as_markup(std::declval<Values>()))...> pattern,
                        const Values&... values) {
    return {fmt::format(pattern, as_markup(values)...)};
}

/// A term, id, path or host, set apart so that its direction of writing stays its own.
[[nodiscard]] Html verbatim(std::string_view text);

/// A bar for a table's cell, `part / whole` as wide as the cell.
[[nodiscard]] Html bar(double part, double whole, std::string_view colour = "ink");

/// A colour's square and what it stands for.
[[nodiscard]] Html key(std::string_view colour, std::string_view meaning);

/// `headings` are `<th>` cells. Cells are aligned as numbers unless their class is `text` or `bars`.
[[nodiscard]] Html table(const Html& headings, const Html& rows);

[[nodiscard]] Html section(std::string_view id, std::string_view heading, const Html& body);

}  // namespace mpindex::report
