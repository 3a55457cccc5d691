#pragma once

#include <span>
#include <vector>

#include "mpindex/analysis.hpp"

namespace mpindex {

/// What a query means by a stretch of text without spaces: any of these parts, each with its tokens kept together.
/// `wi-fi` is one part. In a script without spaces each word is a part, or else each pair of neighbouring characters.
[[nodiscard]] std::vector<std::span<const Token>> parts_of_word(std::span<const Token> tokens);

}  // namespace mpindex
