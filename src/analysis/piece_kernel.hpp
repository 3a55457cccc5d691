#pragma once

#include <cstdint>
#include <span>

#include "analysis/alphabet.hpp"

namespace mpindex {

inline constexpr std::size_t window_bytes = 4096;
inline constexpr std::size_t window_padding = 64;

/// Lists the pieces of at most `window_bytes` of text, returns their number, and folds ASCII letters in place if the
/// alphabet folds case. `window_padding` spaces must follow the text, and each list needs room for the padded size.
[[nodiscard]] std::size_t find_pieces(const Alphabet& alphabet, std::span<char> text, std::uint32_t* begins,
                                      std::uint32_t* ends);

}  // namespace mpindex
