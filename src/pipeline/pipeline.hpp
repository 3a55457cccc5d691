#pragma once

#include "pipeline/intake.hpp"

namespace mpindex {

/// Parses, exchanges and merges what no earlier run finished, on all ranks,
/// and appends its slices to the master's manifest.
/// Only the master has an `intake`.
void run_pipeline(Job& job, const AddOptions& options, Intake* intake);

}  // namespace mpindex
