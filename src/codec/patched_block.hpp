#pragma once

#include <cstdint>

#include "codec/bit_packing.hpp"

namespace mpindex {

/// A block that describes itself. A few large values would widen all 128, so they may stand apart as patches:
/// a byte of width, a byte counting patches, the packed low bits, then a byte of index and a byte of high bits each.
inline constexpr std::size_t max_patched_bytes = 2 + packed_bytes(32);

/// Writes at most `max_patched_bytes`, and returns the end.
char* put_patched_block(const std::uint32_t* values, char* out);

/// Reads what follows the first two bytes, and returns its end.
inline const char* unpack_patched(const char* in, unsigned width, unsigned patches, std::uint32_t* values) {
    in = unpack_block(in, width, values);
    for (const char* const end = in + 2 * std::size_t{patches}; in < end; in += 2) {
        values[static_cast<unsigned char>(in[0])] |= std::uint32_t{static_cast<unsigned char>(in[1])} << width;
    }
    return in;
}

/// Returns the end of the block.
const char* get_patched_block(const char* in, std::uint32_t* values);

/// The size of the block whose first two bytes are at `in`.
inline std::size_t patched_block_bytes(const char* in) {
    return 2 + packed_bytes(static_cast<unsigned char>(in[0])) + 2 * std::size_t{static_cast<unsigned char>(in[1])};
}

}  // namespace mpindex
