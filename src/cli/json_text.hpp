#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "mpindex/index.hpp"

namespace mpindex {

using JsonAnswer = nlohmann::ordered_json;

/// One line of printable ASCII, with its end. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_line(const JsonAnswer& value);

/// With the digits that the float has, not those of the nearest double.
[[nodiscard]] JsonAnswer score_json(float score);

/// Adds `id`, `source`, `record`, `text` if the index stores it, and `fields` if it has named ones. Without
/// `with_text`, text is left out of both.
[[nodiscard]] JsonAnswer document_json(const Index& index, DocumentNumber document, bool with_text,
                                       JsonAnswer object = {});
[[nodiscard]] JsonAnswer document_json(const IndexSettings& settings, DocumentOrigin origin,
                                       std::span<const FieldValues> fields, bool with_text, JsonAnswer object = {});

/// Adds a whole record as `original`, or as `original_base64` if it is not UTF-8.
void add_original(JsonAnswer& object, std::string_view record);

/// Each with its `rank` and `score` too. A hit that stands for a passage's document has the `passage` as well.
[[nodiscard]] JsonAnswer hits_json(const Index& index, std::span<const Hit> hits, bool with_text);

}  // namespace mpindex
