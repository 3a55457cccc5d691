#pragma once

#include <string>

#include "input/plan.hpp"

namespace mpindex {

/// What --dry-run prints: for each kind of file its count, format, fields and first record, and then what is left out.
/// It reads only the start of each file, and consumes the start of a pipe.
[[nodiscard]] std::string describe_input(const InputPlan& plan);

}  // namespace mpindex
