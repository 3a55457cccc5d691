#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/job_arguments.hpp"

namespace mpindex {
namespace {

class MergeCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", sources_, "Indexes with the same settings, in the order their documents are to have")
            .required();
        declare_new_index(arguments, index_, options_.overwrite).required();
        declare_duplicates(arguments, options_.duplicates);
        job_.declare(arguments, options_);
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        job_.apply(options_);
        job_.print_summary(index_, merge_indexes(sources_, index_, options_, ranks), ranks);
    }

private:
    std::vector<std::string> sources_;
    std::string index_;
    MergeOptions options_;
    JobArguments job_;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() {
    return std::make_unique<MergeCommand>();
}

}  // namespace mpindex
