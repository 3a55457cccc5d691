#pragma once

// The inner loops over a block's documents, which are either 128 ascending numbers or a bit for each number of a range.
// Bit sets have their lowest bit first, and must be padded.

#include <cstdint>
#include <span>
#include <string_view>

namespace mpindex {

/// Turns a block of gaps, each less one, into the documents that follow `previous`.
void gaps_to_documents(std::uint32_t* values, std::uint32_t previous);

/// Lists the set bits, of which the first stands for `base`. It may overwrite eight values past the last.
void bits_to_documents(std::string_view bits, std::uint32_t base, std::uint32_t* documents);

/// Where look-ups put what they find. Each array needs room for a block.
struct Finds {
    std::uint32_t* indexes;  ///< in the wanted documents
    std::uint32_t* places;   ///< in the block
};

/// These return how many of `wanted` the block holds. None may lie past its last document, nor before `base`.
std::size_t find_in_documents(const std::uint32_t* documents, std::span<const std::uint32_t> wanted, Finds out);
std::size_t find_in_bits(std::string_view bits, std::uint32_t base, std::span<const std::uint32_t> wanted, Finds out);

/// The most bytes that `find_in_bits` takes.
inline constexpr std::size_t max_bit_set_bytes = 256;

/// How many bits are set both in `bits` and at `other`, which may be the same.
[[nodiscard]] std::uint64_t count_common_bits(std::string_view bits, const char* other);

/// Sets at `into` each bit that is set in `bits`.
void unite_bits(std::string_view bits, char* into);

}  // namespace mpindex
