#pragma once

// What the commands that write an index have in common.

#include "update/duplicates.hpp"

namespace mpindex {

/// What a build fixes for the life of its index. Throws UsageError for options that contradict each other.
[[nodiscard]] IndexSettings settings_of(const BuildOptions& options);

using JobSteps = std::function<JobSummary(Job&)>;

/// Runs one command on all ranks, which are threads if the process is alone. `steps` takes the ranks from its job.
JobSummary run_job(const char* command, const std::string& index, const JobOptions& options, const Communicator& ranks,
                   const JobSteps& steps);

/// Locks the folder of a new index. Throws Error if it holds an index without a manifest, unless `overwrite` is set.
void open_new_folder(Job& job, bool overwrite);

/// Throws Error, since the folder already holds an index. `why` follows those words.
[[noreturn]] void refuse_to_replace(const Job& job, std::string_view why);

/// Tells the summary what the slices from `first` on hold, once the losers among them are skipped.
void summarize_new_slices(Job& job, std::size_t first, const SliceBitmaps& losers);

}  // namespace mpindex
