#pragma once

#include "cli/job_arguments.hpp"

namespace mpindex {

/// The options that say how a file's records give ids and texts.
void declare_record_options(Arguments& arguments, InputOptions& input);

/// The options of `build` and `add`: those of any job, and how the input is read.
class InputArguments : public JobArguments {
public:
    void declare(Arguments& arguments, AddOptions& options);
    void apply(AddOptions& options, const Communicator& ranks) const;

    [[nodiscard]] bool is_dry_run() const { return dry_run_; }

private:
    std::string files_from_;
    std::string max_errors_;
    std::string scale_;
    bool replace_invalid_ = false;
    bool no_replace_invalid_ = false;
    bool dry_run_ = false;
};

}  // namespace mpindex
