#pragma once

// Fewer values than fill a block: a first byte, then the values at one width or as varints, whichever is shorter.

#include <span>

#include "codec/varint.hpp"

namespace mpindex {

/// The first byte is this plus the width, or `varint_tail_mark`. A patched block starts with a lower one.
inline constexpr unsigned char packed_tail_mark = 0x80;
inline constexpr unsigned char varint_tail_mark = 0xFF;

[[nodiscard]] inline bool is_tail_block(const char* in) {
    return static_cast<unsigned char>(*in) >= packed_tail_mark;
}

/// Returns the end, and may overwrite four bytes past it.
inline char* put_varints(std::span<const std::uint32_t> values, char* out) {
    for (const std::uint32_t value : values) out = put_mixed_varint(out, value);
    return out;
}

/// `in` must be padded.
inline void get_varints(const char* in, std::span<std::uint32_t> values) {
    for (std::uint32_t& value : values) value = static_cast<std::uint32_t>(get_varint_if(true, in));
}

/// Returns the end, and may overwrite eight bytes past it.
inline char* put_tail_block(std::span<const std::uint32_t> values, char* out) {
    std::uint32_t all = 0;
    std::uint32_t later_bytes = 0;  // of the varints, but for the rare ones past the third
    for (const std::uint32_t value : values) {
        all |= value;
        later_bytes += std::uint32_t{value >= 1U << 7} + std::uint32_t{value >= 1U << 14};
    }
    const auto width = static_cast<unsigned>(std::bit_width(all));
    if (values.size() * width > 8 * (values.size() + later_bytes)) {
        return put_varints(values, store(out, varint_tail_mark));
    }
    *out++ = static_cast<char>(packed_tail_mark + width);
    std::uint64_t held = 0;
    unsigned held_bits = 0;
    for (const std::uint64_t value : values) {
        held |= value << held_bits;
        held_bits += width;
        store(out, held);
        out += held_bits / 8;
        held >>= held_bits / 8 * 8;
        held_bits %= 8;
    }
    return out + (held_bits > 0);
}

/// `in` must be padded.
inline void get_tail_block(const char* in, std::span<std::uint32_t> values) {
    const auto mark = static_cast<unsigned char>(*in++);
    if (mark == varint_tail_mark) return get_varints(in, values);
    const unsigned width = mark - packed_tail_mark;
    const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
    for (std::size_t bit = 0; std::uint32_t& value : values) {
        value = static_cast<std::uint32_t>(load<std::uint64_t>(in + bit / 8) >> bit % 8 & mask);
        bit += width;
    }
}

}  // namespace mpindex
