#include <fmt/core.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "mpindex/build.hpp"

namespace mpindex {
namespace {

class VerifyCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("--threads", threads_, "How many threads share the work, without a launcher")
            .by_default("the cores");
        arguments.footer("Fails, naming the file, if any is damaged.");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        const JobSummary summary = verify_index(index_, ranks, {}, threads_);
        if (!ranks.is_master()) return;
        write_file("-", fmt::format("{} is sound: {} in {}, {}\n", index_, counted(summary.documents, "document"),
                                    counted(summary.slices, "slice"), human_bytes(summary.bytes)));
    }

private:
    std::string index_;
    unsigned threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() {
    return std::make_unique<VerifyCommand>();
}

}  // namespace mpindex
