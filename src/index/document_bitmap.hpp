#pragma once

// A set of a slice's documents is a bit for each, lowest first, as the index keeps the deleted ones. An empty text is
// the empty set.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace mpindex {

/// Without an instruction that every x86-64 has, std::popcount is a library call.
constexpr std::uint32_t count_bits(std::uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return static_cast<std::uint32_t>(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

[[nodiscard]] inline std::uint64_t count_documents(std::string_view bitmap) {
    std::uint64_t count = 0;
    for (const char byte : bitmap) count += count_bits(static_cast<unsigned char>(byte));
    return count;
}

[[nodiscard]] inline bool has_document(std::string_view bitmap, std::uint32_t document) {
    return !bitmap.empty() && (bitmap[document / 8] >> document % 8 & 1) != 0;
}

/// The first document of a padded set from `first` on. If there is none up to `last`, some number after that.
[[nodiscard]] inline std::uint32_t first_set_bit(const char* bitmap, std::uint32_t first, std::uint32_t last) {
    std::uint32_t base = first / 64 * 64;
    std::uint64_t word = load<std::uint64_t>(bitmap + base / 8) & ~std::uint64_t{0} << first % 64;
    for (; word == 0; word = load<std::uint64_t>(bitmap + base / 8)) {
        if ((base += 64) > last) return base;
    }
    return base + static_cast<std::uint32_t>(std::countr_zero(word));
}

/// Calls `visit` with each document of the set, in order.
template <class Visit>
void for_each_document(std::string_view bitmap, Visit visit) {
    for (std::size_t byte = 0; byte < bitmap.size(); ++byte) {
        for (unsigned bits = static_cast<unsigned char>(bitmap[byte]); bits != 0; bits &= bits - 1) {
            visit(static_cast<std::uint32_t>(8 * byte) + static_cast<std::uint32_t>(std::countr_zero(bits)));
        }
    }
}

/// The bitmap must reach that far.
inline void add_document(std::span<char> bitmap, std::uint32_t document) {
    bitmap[document / 8] = static_cast<char>(bitmap[document / 8] | 1 << document % 8);
}

inline void add_document(std::string& bitmap, std::uint32_t document, std::uint64_t slice_documents) {
    bitmap.resize((slice_documents + 7) / 8);
    add_document(bitmap, document);
}

inline void unite(std::string& bitmap, std::string_view more) {
    bitmap.resize(std::max(bitmap.size(), more.size()));
    for (std::size_t i = 0; i < more.size(); ++i) bitmap[i] = static_cast<char>(bitmap[i] | more[i]);
}

}  // namespace mpindex
