#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mpindex {

/// Users' text made safe for one cell of one line on a terminal: control characters become `\t`, `\n`, `\r` or `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// The same for a text of several lines, whose line breaks and tabs stay.
[[nodiscard]] std::string safe_for_terminal(std::string_view text);

/// Reads the escapes that `printable` writes. Any other backslash stays.
[[nodiscard]] std::string unescaped(std::string_view text);

/// `printable` for a table that a spreadsheet may open: a leading character that would start a formula or a quoted cell
/// is escaped too.
[[nodiscard]] std::string table_cell(std::string_view text);

/// 1234567 as "1,234,567".
[[nodiscard]] std::string with_commas(std::uint64_t number);

/// "1 file" or "1,200 files".
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);

/// A size in decimal units, such as "663.5 MB".
[[nodiscard]] std::string human_bytes(std::uint64_t bytes);

}  // namespace mpindex
