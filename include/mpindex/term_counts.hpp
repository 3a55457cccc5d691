#pragma once

// Counts of terms as they are indexed. `field` names a field of text, weights or keywords; if empty, the first.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mpindex/index.hpp"

namespace mpindex {

/// Zeros for a term that no document has.
[[nodiscard]] TermCounts count_term(const Index& index, std::string_view term, std::string_view field = {});

/// Terms in byte order, each with its frequency or weight.
using DocumentVector = std::vector<std::pair<std::string, std::uint32_t>>;

/// A document's terms, as its postings have them. Where they cannot be made again from stored text, this reads the
/// field's whole dictionary.
[[nodiscard]] DocumentVector document_vector(const Index& index, DocumentNumber document, std::string_view field = {});

}  // namespace mpindex
