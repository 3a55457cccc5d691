#pragma once

#include <functional>
#include <span>

#include "input/grain.hpp"

namespace mpindex {

/// Decides `mapping` from the first records of the plan and from a few places spread over the rest. It leaves pipes
/// unread, and passes over what cannot be read in a small, fixed amount of memory.
[[nodiscard]] Mapping sample_input(std::span<const UnitSummary> units, const std::function<Unit(std::size_t)>& unit_at,
                                   Mapping mapping);

/// Gives `grain` its unit's `mapping`. For a format that the plan could not see, as in a pipe or deep in a compressed
/// archive, the first grain that holds it is the sample.
void attach_mapping(Mapping& mapping, Grain& grain, std::uint64_t memory_limit);

}  // namespace mpindex
