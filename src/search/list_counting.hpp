#pragma once

#include <optional>

#include "search/plan.hpp"

namespace mpindex {

/// Counts the live matches of a plan that is only terms, all required or all optional, without listing them.
/// Nothing for any other plan.
[[nodiscard]] std::optional<std::uint64_t> count_by_terms(const Plan& plan);

}  // namespace mpindex
