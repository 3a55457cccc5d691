#pragma once

#include <array>
#include <cstdint>

#include "codec/bit_packing.hpp"

namespace mpindex {

/// A block that describes itself. A few large values would widen all 128, so their high bits may stand apart as
/// patches: a byte of width, a byte that counts pairs of bytes, the packed low bits, then those pairs. A pair is an
/// index and eight high bits, or else two narrow patches.
inline constexpr std::size_t max_patched_bytes = 2 + packed_bytes(32);
inline constexpr std::size_t patched_block_room = max_patched_bytes + 16;

/// Set in the count if the patches are narrow: seven bits of index, and one that tells which of two high bits is set.
inline constexpr unsigned narrow_patches_flag = 0x80;

/// The size of what follows the first two bytes.
constexpr std::size_t patched_bytes(unsigned width, unsigned patches) {
    return packed_bytes(width) + 2 * std::size_t{patches & ~narrow_patches_flag};
}

/// Returns the end, and may overwrite all of `patched_block_room`.
char* put_patched_block(const std::uint32_t* values, char* out);

/// Reads what follows the first two bytes, and returns its end.
inline const char* unpack_patched(const char* in, unsigned width, unsigned patches, std::uint32_t* values) {
    const char* const end = in + patched_bytes(width, patches);
    in = unpack_block(in, width, values);
    if (patches < narrow_patches_flag) {
        for (; in < end; in += 2) values[load<std::uint8_t>(in)] |= std::uint32_t{load<std::uint8_t>(in + 1)} << width;
        return end;
    }
    const std::array<std::uint32_t, 2> high_bits{1U << width, 2U << width};
    for (; in < end; in += 2) {
        for (const std::size_t patch : load<std::array<std::uint8_t, 2>>(in)) {
            values[patch % block_size] |= high_bits[patch / block_size];
        }
    }
    return end;
}

/// Returns the end of the block.
const char* get_patched_block(const char* in, std::uint32_t* values);

/// The size of the block whose first two bytes are at `in`.
inline std::size_t patched_block_bytes(const char* in) {
    return 2 + patched_bytes(static_cast<unsigned char>(in[0]), static_cast<unsigned char>(in[1]));
}

}  // namespace mpindex
