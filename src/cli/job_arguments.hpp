#pragma once

#include "cli/command.hpp"
#include "mpindex/build.hpp"

namespace mpindex {

/// The options of every command that writes segments. Progress and notes go to standard error.
class JobArguments {
public:
    void declare(Arguments& arguments, JobOptions& options);
    void declare_duplicates(Arguments& arguments);

    /// Completes `options` once the command line is parsed.
    void apply(JobOptions& options) const;
    [[nodiscard]] Duplicates duplicates() const;

    /// Prints the closing lines, on the master.
    void print_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks) const;

private:
    std::uint64_t partitions_ = 0;
    std::string duplicates_ = "fail";
    bool quiet_ = false;
};

/// What `build` and `add` have beside those.
class InputArguments : public JobArguments {
public:
    void declare(Arguments& arguments, AddOptions& options);
    void apply(AddOptions& options, const Communicator& ranks) const;

    [[nodiscard]] bool is_dry_run() const { return dry_run_; }
    static void print_dry_run(const AddOptions& options, const std::string& index);

private:
    std::string files_from_;
    std::string on_error_ = "fail";
    std::string max_errors_;
    std::uint64_t inverters_ = 0;
    bool replace_invalid_ = false;
    bool no_replace_invalid_ = false;
    bool dry_run_ = false;
};

/// The lines of a list file that are not empty.
[[nodiscard]] std::vector<std::string> read_list(const std::string& file);

}  // namespace mpindex
