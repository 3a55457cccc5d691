#pragma once

#include <vector>

#include "base/content.hpp"
#include "mpindex/index.hpp"

namespace mpindex {

/// An entry for each field of a stored row, but for text that the index does not store.
[[nodiscard]] std::vector<FieldValues> field_values(const Content& row, const IndexSettings& settings);

}  // namespace mpindex
