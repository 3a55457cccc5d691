#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace mpindex {

inline constexpr std::size_t max_varint_bytes = 10;

/// Writes seven bits a byte, lowest first, with the top bit set on all but the last. Returns the end.
inline char* put_varint(char* out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
    *out++ = static_cast<char>(value);
    return out;
}

/// The same code, without a branch on the length for values below 2^21. It may overwrite four bytes.
inline char* put_mixed_varint(char* out, std::uint64_t value) {
    if (value >= (1U << 21)) [[unlikely]] {
        return put_varint(out, value);
    }
    const auto low = static_cast<std::uint32_t>(value);
    const std::uint32_t second = low >= (1U << 7);
    const std::uint32_t third = low >= (1U << 14);
    store(out, (low & 0x7F) | ((low << 1) & 0x7F00) | ((low << 2) & 0x7F0000) | (second << 7) | (third << 15));
    return out + 1 + second + third;
}

/// Reads a varint and moves `in` past it. The bytes must have been checked.
inline std::uint64_t get_varint(const char*& in) {
    std::uint64_t value = static_cast<unsigned char>(*in++);
    if (value < 0x80) return value;
    value &= 0x7F;
    for (unsigned shift = 7;; shift += 7) {
        const std::uint64_t byte = static_cast<unsigned char>(*in++);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
}

/// Reads a varint if one is `present`, and else gives 0, without a branch on either for values below 2^28.
/// `in` must be padded.
inline std::uint64_t get_varint_if(bool present, const char*& in) {
    const std::uint32_t word = load<std::uint32_t>(in) & -std::uint32_t{present};
    const std::uint32_t ends = ~word & 0x80808080;
    if (ends == 0) [[unlikely]] {
        return get_varint(in);
    }
    const std::uint32_t bytes = word & (ends ^ (ends - 1));
    in += static_cast<unsigned>(std::countr_zero(ends)) / 8 + present;
    return (bytes & 0x7F) | (bytes >> 1 & 0x3F80) | (bytes >> 2 & 0x1FC000) | (bytes >> 3 & 0xFE00000);
}

inline std::uint32_t get_varint32(const char*& in) {
    return static_cast<std::uint32_t>(get_varint(in));
}

inline void append_varint(Bytes& out, std::uint64_t value) {
    out.set_end(put_varint(out.room(max_varint_bytes), value));
}

/// A string is its length as a varint, then its bytes.
inline void append_string(Bytes& out, std::string_view text) {
    append_varint(out, text.size());
    out.append(text);
}

inline std::string_view get_string(const char*& in) {
    const std::size_t size = get_varint(in);
    in += size;
    return {in - size, size};
}

}  // namespace mpindex
