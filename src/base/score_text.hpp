#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace mpindex {

inline constexpr std::size_t max_score_bytes = 48;

/// Writes a score as "%.6f" does, in a fraction of the time, and returns its end.
inline char* put_score(char* out, float score) {
    char* const limit = out + max_score_bytes;
    if (!(std::abs(score) < 1e9F)) return std::to_chars(out, limit, score, std::chars_format::fixed, 6).ptr;
    if (std::signbit(score)) *out++ = '-';
    // A double holds this product exactly.
    const auto millionths = static_cast<std::uint64_t>(std::llrint(std::abs(double{score}) * 1e6));
    char* const point = std::to_chars(out, limit, millionths / 1'000'000).ptr;
    // The leading 1 keeps the zeros after it, and the point takes its place.
    char* const end = std::to_chars(point, limit, static_cast<std::uint32_t>(1'000'000 + millionths % 1'000'000)).ptr;
    *point = '.';
    return end;
}

}  // namespace mpindex
