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
        arguments.add("-k", k_, "How many documents to keep for a topic");
        arguments.add("--constant", constant_, "Each run gives a document 1 / (this + its rank)");
        arguments.add("--weights", weights_, "Instead, add up scores scaled from 0 to 1, with a weight for\neach run")
            .named("WEIGHTS")
            .with_commas();
        arguments.add("--tag", tag_, "The run's name, for its last column").named("NAME");
        arguments.footer(
            "  mpindex fuse bm25.txt dense.txt -o fused.txt\n"
            "  mpindex fuse bm25.txt dense.txt --weights 0.3,0.7 -o fused.txt");
    }

    void run(const Communicator& /*ranks*/) override {
        check();
        const std::vector<double> weights = parsed_weights();
        Output out(output_, "", runs_);
        RunFuser fuser;
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            const Run next = read_run(runs_[i]);
            weights.empty() ? fuser.add_ranks(next, constant_) : fuser.add_scores(next, weights[i]);
        }
        for (const auto& [topic, documents] : fuser.fuse(k_).topics) out.write(exact_run_lines(topic, documents, tag_));
        out.finish();
        if (const std::size_t partial = fuser.partial_topics(); partial > 0) {
            print_notice(fmt::format("topics that only some of the runs have: {}; each is fused from those", partial));
        }
    }

private:
    void check() const {
        if (runs_.size() < 2) throw UsageError("give two runs or more");
        if (std::ranges::count(runs_, "-") > 1) throw UsageError("only one run can be standard input");
        if (k_ == 0) throw UsageError("-k must be at least 1");
        check_run_tag(tag_);
        if (weights_.empty()) return;
        if (constant_ != RunFuser::usual_constant) throw UsageError("give either --constant or --weights, not both");
        if (weights_.size() != runs_.size()) {
            throw UsageError(fmt::format("--weights needs one number for each of the {} runs", runs_.size()));
        }
    }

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
    std::uint64_t k_ = 1000;
    float constant_ = RunFuser::usual_constant;
    std::vector<std::string> weights_;
    std::string tag_ = "fused";
};

}  // namespace

std::unique_ptr<Command> make_fuse_command() {
    return std::make_unique<FuseCommand>();
}

}  // namespace mpindex
