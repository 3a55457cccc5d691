#include "mpindex/eval.hpp"

#include <algorithm>
#include <optional>

#include "base/file.hpp"
#include "base/output_file.hpp"
#include "cli/commands.hpp"
#include "cli/notices.hpp"
#include "mpindex/compare.hpp"

namespace mpindex {
namespace {

class EvalCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("QRELS", qrels_, "The judgments, in TREC's or BEIR's form").required();
        arguments.add("RUN", runs_, "One run or more, in TREC's or MS MARCO's form; - is standard input").required();
        arguments
            .add("-m,--measure", options_.measures, "A measure such as map, P.5,10, all_trec or nDCG@10; repeatable")
            .named("MEASURE");
        arguments.flag("-q,--query_eval_wanted", per_topic_, "Print each topic's values too");
        arguments.flag("-n,--nosummary", no_summary_, "Leave out the summary");
        arguments.flag("-c,--complete_rel_info_wanted", options_.complete,
                       "Score judged topics that the run lacks as 0");
        arguments.flag("-J,--Judged_docs_only", options_.judged_only, "Drop unjudged documents from the run");
        arguments.add("-M,--Max_retrieved_per_topic", depth_, "Use only each topic's best N documents").named("N");
        arguments.add("-l,--level_for_rel", level_, "The least grade that is relevant").named("GRADE");
        arguments.choice<std::optional<TableFormat>>("--table", table_,
                                                     {{"text", TableFormat::text},
                                                      {"markdown", TableFormat::markdown},
                                                      {"latex", TableFormat::latex},
                                                      {"csv", TableFormat::csv}},
                                                     "Print a table, even of one run");
        arguments.footer(
            "Prints trec_eval's lines for one run. Several give a table, with paired t-tests against the first.\n\n"
            "  mpindex eval -m map -m P.30 qrels.txt run.txt\n"
            "  mpindex eval -c -m nDCG@10 -m RR@10 qrels.txt bm25.txt rm3.txt --table latex");
    }

    void run(const Communicator& /*ranks*/) override {
        if (std::ranges::count(runs_, "-") + (qrels_ == "-") > 1)
            throw UsageError("only one of QRELS and RUN can be standard input");
        if (depth_ == 0) throw UsageError("-M must be at least 1");
        options_.depth = depth_;
        options_.relevance_level = static_cast<int>(std::min<std::uint64_t>(level_, std::numeric_limits<int>::max()));
        const bool is_table = table_ || runs_.size() > 1;
        if (is_table && (per_topic_ || no_summary_)) throw UsageError("-q and -n are for one run, without --table");
        const Qrels qrels = read_qrels(qrels_);
        is_table ? print_table(qrels) : print_lines(qrels);
    }

private:
    void print_table(const Qrels& qrels) const {
        RunComparer comparer(qrels, options_);
        for (const std::string& path : runs_) comparer.add_file(path);
        const Comparison comparison = comparer.compare();
        write_file("-", format_comparison(comparison, table_.value_or(TableFormat::text)));
        for (const std::string& notice : comparison.notices) print_notice(notice);
    }

    void print_lines(const Qrels& qrels) const {
        const Evaluation result = evaluate_file(qrels, runs_[0], options_);
        OutputFile out;
        if (per_topic_) out.write(format_measurements(result.per_topic));
        if (!no_summary_) out.write(format_measurements(result.summary));
        out.finish();

        for (const std::string& notice : result.notices) print_notice(notice);
        for (const std::string& notice : topic_notices(result, options_)) print_notice(notice);
    }

    std::string qrels_;
    std::vector<std::string> runs_;
    std::optional<TableFormat> table_;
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
