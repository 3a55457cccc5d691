#pragma once

// Codes for one list of numbers from 0 up. Each starts on a byte, returns its end, and may touch 8 bytes past that.

#include <functional>
#include <numeric>

#include "codec/patched_block.hpp"
#include "codec/varint.hpp"

namespace mpindex::bench {

struct Code {
    const char* name;
    char* (*encode)(std::span<const std::uint32_t> values, char* out);
    const char* (*decode)(const char* in, std::span<std::uint32_t> values);
};

inline char* encode_bytes(std::span<const std::uint32_t> values, char* out) {
    for (const std::uint32_t value : values) out = put_mixed_varint(out, value);
    return out;
}

inline const char* decode_bytes(const char* in, std::span<std::uint32_t> values) {
    for (std::uint32_t& value : values) value = get_varint32(in);
    return in;
}

/// Elias gamma of the value plus one, lowest bit first: n zeros, a one, then the n bits below the top one.
inline char* encode_gamma(std::span<const std::uint32_t> values, char* out) {
    std::uint64_t held = 0;
    unsigned held_bits = 0;
    const auto put = [&](std::uint64_t bits, unsigned count) {
        held |= bits << held_bits;
        held_bits += count;
        store(out, held);
        out += held_bits / 8;
        held >>= held_bits & ~7U;
        held_bits %= 8;
    };
    for (const std::uint32_t value : values) {
        const std::uint64_t number = std::uint64_t{value} + 1;
        const auto n = static_cast<unsigned>(std::bit_width(number)) - 1;
        const std::uint64_t marked = (number ^ std::uint64_t{1} << n) << 1 | 1;
        if (n < 28) [[likely]] {
            put(marked << n, 2 * n + 1);
        } else {
            put(0, n);
            put(marked, n + 1);
        }
    }
    return out + (held_bits > 0);
}

inline const char* decode_gamma(const char* in, std::span<std::uint32_t> values) {
    std::size_t bit = 0;
    const auto peek = [&](std::size_t at) { return load<std::uint64_t>(in + at / 8) >> at % 8; };
    for (std::uint32_t& value : values) {
        const std::uint64_t window = peek(bit);
        const auto n = static_cast<unsigned>(std::countr_zero(window));
        const std::uint64_t low = n < 28 ? window >> (n + 1) : peek(bit + n + 1);
        const std::uint64_t mask = (std::uint64_t{1} << n) - 1;
        value = static_cast<std::uint32_t>((low & mask) + mask);
        bit += 2 * n + 1;
    }
    return in + (bit + 7) / 8;
}

inline char* put_packed_block(const std::uint32_t* values, char* out) {
    const auto width =
        static_cast<unsigned>(std::bit_width(std::reduce(values, values + block_size, 0U, std::bit_or())));
    *out = static_cast<char>(width);
    return pack_block(values, width, out + 1);
}

inline const char* get_packed_block(const char* in, std::uint32_t* values) {
    return unpack_block(in + 1, static_cast<unsigned char>(*in), values);
}

/// Full blocks, then a variable-byte tail, as in the index.
template <auto put_block>
char* encode_blocks(std::span<const std::uint32_t> values, char* out) {
    for (; values.size() >= block_size; values = values.subspan(block_size)) out = put_block(values.data(), out);
    return encode_bytes(values, out);
}

template <auto get_block>
const char* decode_blocks(const char* in, std::span<std::uint32_t> values) {
    for (; values.size() >= block_size; values = values.subspan(block_size)) in = get_block(in, values.data());
    return decode_bytes(in, values);
}

inline constexpr std::array codes{
    Code{"variable-byte", encode_bytes, decode_bytes},
    Code{"Elias gamma", encode_gamma, decode_gamma},
    Code{"bit-packed", encode_blocks<put_packed_block>, decode_blocks<get_packed_block>},
    Code{"patched", encode_blocks<put_patched_block>, decode_blocks<get_patched_block>},
};

}  // namespace mpindex::bench
