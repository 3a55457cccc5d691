#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"

namespace mpindex {

/// Integers are packed 128 at a time. Value i goes to lane i % 4 of a row of four 32-bit words, lowest bits first.
inline constexpr std::size_t block_size = 128;

constexpr std::size_t packed_bytes(unsigned width) {
    return width * block_size / 8;
}

/// Keeps the low `width` bits of each value. Returns the end of what it wrote.
char* pack_block(const std::uint32_t* values, unsigned width, char* out);

/// Returns the end of what it read.
const char* unpack_block(const char* in, unsigned width, std::uint32_t* values);

/// Value `index` of a block that is still packed, and padded.
inline std::uint32_t packed_value(const char* in, unsigned width, std::size_t index) {
    const std::size_t bit = index / 4 * width;
    const char* const word = in + bit / 32 * 16 + index % 4 * 4;
    const std::uint64_t bits = load<std::uint32_t>(word) | std::uint64_t{load<std::uint32_t>(word + 16)} << 32;
    return static_cast<std::uint32_t>(bits >> bit % 32 & ((std::uint64_t{1} << width) - 1));
}

}  // namespace mpindex
