#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/alphabet.hpp"

namespace mpindex {

inline constexpr std::size_t window_bytes = 4096;
inline constexpr std::size_t window_padding = 64;

/// Lists the pieces of at most `window_bytes` of text, and returns their number. `copy` gets the text, with its ASCII
/// letters folded if the alphabet folds case. It and each list need room for the padded size.
[[nodiscard]] std::size_t find_pieces(const Alphabet& alphabet, std::string_view source, char* copy,
                                      std::uint32_t* begins, std::uint32_t* ends);

}  // namespace mpindex
