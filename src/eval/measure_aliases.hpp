#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "eval/measures.hpp"

namespace mpindex {

/// Reads a measure as ir_measures names it, such as nDCG@10 or AP(rel=2). Nothing if the name is not one of those.
/// Throws UsageError if what follows the name does not fit.
[[nodiscard]] std::optional<ChosenMeasure> aliased_measure(std::string_view request);

/// For a message.
[[nodiscard]] std::string measure_alias_names();

}  // namespace mpindex
