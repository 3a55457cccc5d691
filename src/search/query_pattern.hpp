#pragma once

// Patterns for a field whose terms come from an analyzer. Each is folded as they are, and throws UsageError if the
// analyzer would not keep such a text as one word, since no term could then match it.

#include <span>
#include <string>

#include "mpindex/analysis.hpp"
#include "search/term_pattern.hpp"

namespace mpindex {

[[nodiscard]] TermPattern analysed_wildcard(Analyzer& analyzer, std::span<const TermPattern::Part> parts);
[[nodiscard]] TermPattern analysed_fuzzy(Analyzer& analyzer, const std::string& word, std::uint32_t edits);

}  // namespace mpindex
