#pragma once

#include <bit>
#include <cstdint>

namespace mpindex {

/// Lucene's one-byte length: exact below 40, and above that rounded down to four leading bits. Codes sort as lengths.
constexpr std::uint8_t encode_length(std::uint32_t length) {
    if (length < 40) return static_cast<std::uint8_t>(length);
    const std::uint32_t excess = length - 24;
    const auto shift = static_cast<unsigned>(std::bit_width(excess)) - 4;
    return static_cast<std::uint8_t>(24 + 8 * shift + (excess >> shift));
}

constexpr std::uint32_t decode_length(std::uint8_t code) {
    if (code < 40) return code;
    const unsigned excess = code - 24U;
    return 24 + (((excess & 7) | 8) << (excess / 8 - 1));
}

/// The lowest code that stands for `value` or more.
constexpr std::uint8_t encode_rounding_up(std::uint32_t value) {
    return value < 40 ? static_cast<std::uint8_t>(value) : static_cast<std::uint8_t>(encode_length(value - 1) + 1);
}

}  // namespace mpindex
