#include "base/file.hpp"
#include "cli/commands.hpp"
#include "cli/input_arguments.hpp"
#include "mpindex/dry_run.hpp"

namespace mpindex {
namespace {

class AddCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index, whose own analyzer, settings and mapping are used").required();
        input_.declare(arguments, options_);
        arguments.heading("Files");
        arguments.flag("--moved", options_.input.moved,
                       "These files are the index's own of the same names, from another place");
        arguments.footer("With --duplicates last, a new document replaces the one that has its id.");
    }

    [[nodiscard]] bool is_shared() const override { return !input_.is_dry_run(); }

    void run(const Communicator& ranks) override {
        input_.apply(options_, ranks);
        if (input_.is_dry_run()) return write_file("-", describe_add(index_, options_));
        input_.print_summary(index_, add_documents(index_, options_, ranks), ranks);
    }

private:
    std::string index_;
    AddOptions options_;
    InputArguments input_;
};

}  // namespace

std::unique_ptr<Command> make_add_command() {
    return std::make_unique<AddCommand>();
}

}  // namespace mpindex
