#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/communicator.hpp"

namespace mpindex {
namespace {

class RunCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("TOPICS", topics_, "TREC, web-track, JSON, TSV or id:query topics").required();
        arguments.add("-o,--output", output_, "The run file, gzipped if it ends in .gz; - prints it")
            .named("RUN")
            .required();
        ranking_.declare(arguments);
        scope_.declare(arguments);
        declare_pretokenized(arguments, options_.pretokenized);
        declare_topic_fields(arguments, options_.topic_fields);
        arguments.add("--tag", options_.tag, "The run's name, for its last column").named("NAME");
        arguments.add("--only-judged", options_.only_judged, "Leave out the topics that these judgments lack")
            .named("QRELS");
        arguments.flag("--remove-query", options_.remove_query, "Leave out a document whose id is the topic's");
        arguments.footer(
            "Each topic is a bag of words, or a vector of weighted terms. Ranks share the topics, and any\nnumber "
            "write the same file.\n\n  mpindex "
            "run index topics.txt -o run.txt");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        options_.on_note = print_notice;
        const Index index(index_);
        options_.search = ranking_.options(index, scope_.scope());
        if (ranks.is_master()) notice_analysis(index);
        const RunSummary summary = write_run(index, topics_, output_, options_, ranks);
        if (!ranks.is_master()) return;
        const AnalyzerSettings& analyzer = index.settings().analyzer;
        const std::uint64_t unanswered = summary.topics_without_results;
        fmt::print(stderr, "topics: {}{}; analyzer: {} (stemmer {}, {} stop words); model: {}\n",
                   with_commas(summary.topics),
                   unanswered > 0 ? fmt::format(", {} without results", with_commas(unanswered)) : "", analyzer.name,
                   analyzer.stemmer, analyzer.stopwords.size(), describe(options_.search.ranking));
    }

private:
    std::string index_;
    std::string topics_;
    std::string output_;
    RunOptions options_;
    ScopeArguments scope_;
    RankingArguments ranking_{options_.search.k};
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace mpindex
