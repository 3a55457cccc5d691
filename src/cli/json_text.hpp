#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "mpindex/index.hpp"

namespace mpindex {

using JsonAnswer = nlohmann::ordered_json;

/// One line of printable ASCII, with its end. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_line(const JsonAnswer& value);

/// With the digits that the float has, not those of the nearest double.
[[nodiscard]] JsonAnswer score_json(float score);

/// Adds `id`, `source`, `record`, `text` if the index stores it, and `fields` if it has named ones.
[[nodiscard]] JsonAnswer document_json(const Index& index, DocumentNumber document, JsonAnswer object = {});

}  // namespace mpindex
