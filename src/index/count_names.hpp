#pragma once

#include <string_view>

namespace mpindex {

/// The manifest keeps a reason for a skip, or a tally, under a name, so that its wording can change. Each of these
/// returns as it is what it does not know, which covers version 1, whose keys were the words.
[[nodiscard]] std::string_view stored_name_of(std::string_view words);
[[nodiscard]] std::string_view words_for(std::string_view stored_name);

}  // namespace mpindex
