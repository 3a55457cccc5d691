#pragma once

// What a job tells its user, on standard error.

#include "mpindex/build.hpp"

namespace mpindex {

/// Makes a job with these options print its progress and notes.
void print_progress(JobOptions& options);

/// Prints the closing lines, on the master.
void print_job_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks);

}  // namespace mpindex
