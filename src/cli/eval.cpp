#include "mpindex/eval.hpp"

#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/notices.hpp"

namespace mpindex {
namespace {

std::string first_few_topics(const std::vector<std::string>& topics) {
    constexpr std::size_t shown = 5;
    std::string list;
    for (std::size_t i = 0; i < std::min(shown, topics.size()); ++i) list += (i > 0 ? ", " : "") + printable(topics[i]);
    return topics.size() > shown ? list + ", ..." : list;
}

class EvalCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("QRELS", qrels_, "The judgments, in TREC's or BEIR's form").required();
        arguments.add("RUN", run_, "The run, in TREC's or MS MARCO's form; - is standard input").required();
        arguments.add("-m,--measure", options_.measures, "A measure such as map, P.5,10 or all_trec; repeatable")
            .named("MEASURE");
        arguments.flag("-q,--query_eval_wanted", per_topic_, "Print each topic's values too");
        arguments.flag("-n,--nosummary", no_summary_, "Leave out the summary");
        arguments.flag("-c,--complete_rel_info_wanted", options_.complete,
                       "Score judged topics that the run lacks as 0");
        arguments.flag("-J,--Judged_docs_only", options_.judged_only, "Drop unjudged documents from the run");
        arguments.add("-M,--Max_retrieved_per_topic", depth_, "Use only each topic's best N documents").named("N");
        arguments.add("-l,--level_for_rel", level_, "The least grade that is relevant").named("GRADE");
        arguments.footer(
            "Prints trec_eval's lines.\n\n"
            "  mpindex eval -m map -m P.30 qrels.txt run.txt\n"
            "  mpindex eval -c -M 10 -m recip_rank qrels.txt run.txt    (MRR@10)");
    }

    void run(const Communicator& /*ranks*/) override {
        if (qrels_ == "-" && run_ == "-") throw UsageError("only one of QRELS and RUN can be standard input");
        if (depth_ == 0) throw UsageError("-M must be at least 1");
        options_.depth = depth_;
        options_.relevance_level = static_cast<int>(std::min<std::uint64_t>(level_, std::numeric_limits<int>::max()));
        const Qrels qrels = read_qrels(qrels_);
        const Evaluation result = evaluate(qrels, read_run(run_), options_);
        OutputFile out;
        if (per_topic_) out.write(format_measurements(result.per_topic));
        if (!no_summary_) out.write(format_measurements(result.summary));
        out.finish();

        for (const std::string& notice : result.notices) print_notice(notice);
        if (!result.missing_topics.empty()) {
            fmt::print(
                stderr, "mpindex: judged topics missing from the run: {} of {} ({}); {}\n",
                result.missing_topics.size(), qrels.size(), first_few_topics(result.missing_topics),
                options_.complete ? "they score 0" : "they are left out of the means, and -c would score them 0");
        }
        if (!result.unjudged_topics.empty()) {
            fmt::print(stderr, "mpindex: topics of the run without judgments: {} ({}); they are left out\n",
                       result.unjudged_topics.size(), first_few_topics(result.unjudged_topics));
        }
    }

private:
    std::string qrels_;
    std::string run_;
    EvalOptions options_;
    std::uint64_t depth_ = options_.depth;
    std::uint64_t level_ = 1;
    bool per_topic_ = false;
    bool no_summary_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval_command() {
    return std::make_unique<EvalCommand>();
}

}  // namespace mpindex
