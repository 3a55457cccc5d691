#pragma once

#include <cstdint>
#include <string_view>

// Rough counts, for weighing one key against another.
namespace mpindex {

/// Runs that start with a letter. In scripts without spaces, two characters are a word.
[[nodiscard]] std::uint64_t count_words(std::string_view text);

/// The words in the strings of a JSON value as it is written. Keys, labels and ids are not words.
[[nodiscard]] std::uint64_t count_json_words(std::string_view json);

}  // namespace mpindex
