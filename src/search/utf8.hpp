#pragma once

#include <string_view>

namespace mpindex {

constexpr bool is_continuation_byte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The start of the character that holds byte `offset`, or the end of a shorter text.
[[nodiscard]] std::size_t character_start(std::string_view text, std::size_t offset);

/// How many bytes come before the first that is not well-formed.
[[nodiscard]] std::size_t valid_utf8_bytes(std::string_view text);

}  // namespace mpindex
