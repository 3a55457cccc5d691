#pragma once

#include "mpindex/index.hpp"
#include "search/plan.hpp"

namespace mpindex {

/// As Index::count_by. The field must be a keyword, a number or a date.
[[nodiscard]] std::vector<ValueCount> count_values(const Plan& plan, std::uint32_t field, Accumulators& accumulators);

}  // namespace mpindex
