#pragma once

// A number or date field holds one integer for each document, in the order of the values.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mpindex/fields.hpp"

namespace mpindex {

/// For a finite number. -0 is 0, and no number gives `no_value`.
[[nodiscard]] std::int64_t column_value(double number);

/// The column value of a decimal number, such as -3, .5 or 1e6. Nothing for any other text, for a number beyond the
/// range of a double, and for an integer that a double would round.
[[nodiscard]] std::optional<std::int64_t> parse_column_number(std::string_view text);

/// Microseconds since 1970 in UTC, with both ends in it.
struct Period {
    std::int64_t first = 0;
    std::int64_t last = 0;

    bool operator==(const Period&) const = default;
};

/// All the time that a calendar date of ISO 8601 names, from a year (2024) to a fraction of a second
/// (2024-06-01T12:00:00.5+02:00). A space may stand for the T, and a time without a zone is in UTC.
/// Nothing for any other text. A document's value is the `first`.
[[nodiscard]] std::optional<Period> parse_date(std::string_view text);

/// A time of `count` units since 1970, as a date's text. A `unit` is so many microseconds, or -1,000 for nanoseconds.
/// Nothing outside the years 0 to 9999.
[[nodiscard]] std::optional<std::string> time_text(std::int64_t count, std::int64_t unit);

/// The shortest number that reads back the same, or a date as 2024-06-01 or 2024-06-01T12:00:00.5Z.
[[nodiscard]] std::string column_text(FieldKind kind, std::int64_t value);

}  // namespace mpindex
