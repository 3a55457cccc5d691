#pragma once

#include "cli/command.hpp"
#include "mpindex/build.hpp"
#include "mpindex/import.hpp"

namespace mpindex {

/// The options of every command that writes segments.
class JobArguments {
public:
    void declare(Arguments& arguments, JobOptions& options);
    /// An import has one thread.
    void declare(Arguments& arguments, ImportOptions& options);

    /// Completes `options` once the command line is parsed.
    void apply(JobOptions& options) const;

    /// Does nothing under --quiet.
    void print_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks) const;

private:
    void declare_rest(Arguments& arguments, JobOptions& options);

    bool quiet_ = false;
};

void declare_duplicates(Arguments& arguments, Duplicates& duplicates);

}  // namespace mpindex
