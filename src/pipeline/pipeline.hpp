#pragma once

#include "pipeline/intake.hpp"

namespace mpindex {

/// Parses, exchanges and merges what the intake has not kept of an earlier run, on all ranks, and appends all its
/// slices to the master's manifest. Only the master has an `intake`.
void run_pipeline(Job& job, const AddOptions& options, Intake* intake);

}  // namespace mpindex
