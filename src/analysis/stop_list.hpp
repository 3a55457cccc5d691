#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/alphabet.hpp"

namespace mpindex {

/// The words of `--stopwords none|english|FILE`: sorted, distinct and folded.
/// Throws IoError if the file cannot be read, and Error if it is not UTF-8 or holds no word.
[[nodiscard]] std::vector<std::string> load_stop_list(std::string_view name, const Alphabet& alphabet);

}  // namespace mpindex
