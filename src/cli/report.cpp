#include "mpindex/report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"

namespace mpindex {
namespace {

class ReportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        declare_output(arguments, output_, "the page");
        arguments.footer("  mpindex report index -o report.html");
    }

    void run(const Communicator& /*ranks*/) override {
        write_report(index_, output_);
        if (output_ != "-") fmt::print(stderr, "wrote {}\n", printable(output_));
    }

private:
    std::string index_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() {
    return std::make_unique<ReportCommand>();
}

}  // namespace mpindex
