#pragma once

#include <string>

#include "mpindex/index.hpp"

namespace mpindex {

/// A quoted JSON string in printable ASCII. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view text);

/// The members `id`, `source`, `record` and, if the index stores it, `text`, without braces.
[[nodiscard]] std::string json_members(const Index& index, DocumentNumber document);

}  // namespace mpindex
