#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace mpindex {

[[nodiscard]] inline bool is_ascii(std::string_view text) {
    // Loads that overlap take a short text without a loop over its bytes.
    const char* const bytes = text.data();
    const std::size_t size = text.size();
    std::uint64_t all = 0;
    if (size > 8) {
        all = load<std::uint64_t>(bytes + size - 8);
        for (std::size_t i = 0; i + 8 < size; i += 8) all |= load<std::uint64_t>(bytes + i);
    } else if (size >= 4) {
        all = load<std::uint32_t>(bytes) | load<std::uint32_t>(bytes + size - 4);
    } else if (size > 0) {
        all = static_cast<std::uint8_t>(bytes[0] | bytes[size / 2] | bytes[size - 1]);
    }
    return (all & 0x8080808080808080) == 0;
}

[[nodiscard]] constexpr bool is_continuation_byte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The longest start of `text` that has whole characters only and at most `bytes` bytes.
[[nodiscard]] inline std::string_view whole_characters(std::string_view text, std::size_t bytes) {
    constexpr int longest_character = 4;
    if (bytes >= text.size()) return text;
    for (int step = 1; step < longest_character && bytes > 0 && is_continuation_byte(text[bytes]); ++step) --bytes;
    return text.substr(0, bytes);
}

/// How many bytes come before the first that is not well-formed.
[[nodiscard]] std::size_t valid_utf8_bytes(std::string_view text);

}  // namespace mpindex
