#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/notices.hpp"
#include "mpindex/fusion.hpp"
#include "mpindex/output.hpp"

namespace mpindex {
namespace {

class FuseCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("RUN", runs_, "Two runs or more, in TREC's or MS MARCO's form").required();
        declare_output(arguments, output_, "the fused run");
        arguments.add("-k", options_.k, "How many documents to keep for a topic");
        arguments.add("--constant", options_.constant, "Each run gives a document 1 / (this + its rank)");
        arguments.add("--weights", weights_, "Instead, add up scores scaled from 0 to 1, with a weight for\neach run")
            .named("WEIGHTS")
            .with_commas();
        arguments.add("--tag", tag_, "The run's name, for its last column").named("NAME");
        arguments.footer(
            "  mpindex fuse bm25.txt dense.txt -o fused.txt\n"
            "  mpindex fuse bm25.txt dense.txt --weights 0.3,0.7 -o fused.txt");
    }

    void run(const Communicator& /*ranks*/) override {
        if (std::ranges::count(runs_, "-") > 1) throw UsageError("only one run can be standard input");
        check_run_tag(tag_);
        options_.weights = parsed_weights();
        Output out(output_, "", runs_);
        const Fusion fusion = fuse_runs(runs_.size(), [&](std::size_t i) { return read_run(runs_[i]); }, options_);
        for (const auto& [topic, documents] : fusion.run.topics) out.write(exact_run_lines(topic, documents, tag_));
        out.finish();
        for (const std::string& notice : fusion.notices) print_notice(notice);
    }

private:
    [[nodiscard]] std::vector<double> parsed_weights() const {
        std::vector<double> weights;
        for (const std::string& text : weights_) {
            if (!parse_whole(text, weights.emplace_back()))
                throw UsageError(fmt::format("--weights takes numbers, not '{}'", printable(text)));
        }
        return weights;
    }

    std::vector<std::string> runs_;
    std::string output_;
    FusionOptions options_;
    std::vector<std::string> weights_;
    std::string tag_ = "fused";
};

}  // namespace

std::unique_ptr<Command> make_fuse_command() {
    return std::make_unique<FuseCommand>();
}

}  // namespace mpindex
