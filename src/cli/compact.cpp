#include "cli/commands.hpp"
#include "cli/job_arguments.hpp"

namespace mpindex {
namespace {

class CompactCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        job_.declare(arguments, options_);
        arguments.footer("Nothing of a deleted document, or of an add that was refused, then stays on the disk.");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        job_.apply(options_);
        job_.print_summary(index_, compact_index(index_, options_, ranks), ranks);
    }

private:
    std::string index_;
    JobOptions options_;
    JobArguments job_;
};

}  // namespace

std::unique_ptr<Command> make_compact_command() {
    return std::make_unique<CompactCommand>();
}

}  // namespace mpindex
