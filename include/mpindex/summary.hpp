#pragma once

#include <string>

#include "mpindex/build.hpp"

namespace mpindex {

/// The lines of a summary that account for a job's input: its records, their mapping, the skips and the files left out.
[[nodiscard]] std::string describe_reading(const std::string& index, const JobSummary& summary);

}  // namespace mpindex
