#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mpindex {

inline constexpr std::size_t max_score_bytes = 48;

/// Writes a score as "%.6f" does, in a fraction of the time, and returns its end.
inline char* put_score(char* out, float score) {
    char* const limit = out + max_score_bytes;
    if (!(std::abs(score) < 1e9F)) return std::to_chars(out, limit, score, std::chars_format::fixed, 6).ptr;
    if (std::signbit(score)) *out++ = '-';
    // A double holds this product exactly. Adding 2^52 rounds it as printf does, and leaves it in the low bits.
    constexpr double whole_numbers = 0x1p52;
    const std::uint64_t millionths = std::bit_cast<std::uint64_t>(std::abs(double{score}) * 1e6 + whole_numbers) -
                                     std::bit_cast<std::uint64_t>(whole_numbers);
    static constexpr auto three_digits = [] {
        std::array<std::array<char, 4>, 1000> table{};
        for (int number = 0; number < 1000; ++number) {
            table[number] = {static_cast<char>('0' + number / 100), static_cast<char>('0' + number / 10 % 10),
                             static_cast<char>('0' + number % 10)};
        }
        return table;
    }();
    const auto whole = static_cast<std::uint32_t>(millionths / 1'000'000);
    const auto fraction = static_cast<std::uint32_t>(millionths % 1'000'000);
    if (whole < 100) {
        const int digits = whole < 10 ? 1 : 2;
        std::memcpy(out, &three_digits[whole][3 - digits], 2);
        out += digits;
    } else {
        out = std::to_chars(out, limit, whole).ptr;
    }
    *out = '.';
    std::memcpy(out + 1, three_digits[fraction / 1000].data(), 4);
    std::memcpy(out + 4, three_digits[fraction % 1000].data(), 3);
    return out + 7;
}

}  // namespace mpindex
