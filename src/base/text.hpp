#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mpindex {

/// Users' text made safe for one cell of one line on a terminal: control characters become `\t`, `\n`, `\r` or `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// 1234567 as "1,234,567".
[[nodiscard]] std::string with_commas(std::uint64_t number);

/// A size in decimal units, such as "663.5 MB".
[[nodiscard]] std::string human_bytes(std::uint64_t bytes);

}  // namespace mpindex
