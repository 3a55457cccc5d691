#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/json_text.hpp"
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
        declare_output(arguments, output_, "the run");
        ranking_.declare(arguments);
        declare_feedback(arguments, options_.feedback);

        arguments.heading("Topics");
        declare_topic_fields(arguments, options_.topic_fields);
        arguments.add("--only-judged", options_.only_judged, "Leave out the topics that these judgments lack")
            .named("QRELS");
        arguments.flag("--syntax", syntax_, "Read topics as queries, with operators, phrases and fields");
        declare_pretokenized(arguments, options_.pretokenized);

        arguments.heading("Documents");
        scope_.declare(arguments);
        arguments.flag("--remove-query", options_.remove_query, "Leave out a document whose id is the topic's");
        arguments.add("--exclude", options_.exclude, "Leave out the documents that these judgments call relevant")
            .named("QRELS")
            .not_empty();
        arguments.add("--rescore", options_.rescore, "Rank only the documents that this run has for each topic")
            .named("RUN")
            .not_empty();
        arguments
            .add("--max-passage", options_.max_passage,
                 "Rank documents by their best passage, whose ids have this\nafter the document's")
            .named("SEPARATOR")
            .not_empty();

        arguments.heading("Output");
        arguments.add("--tag", options_.tag, "The run's name, for its last column").named("NAME");
        arguments.flag("--json", json_, "Write a line of JSON for each topic");
        arguments.flag("--text", text_, "With --json, add each document's stored text");
        declare_threads(arguments, options_.threads);
        arguments.footer(
            "Each topic is a bag of words, or a vector of weighted terms. Ranks share the work, and any\n"
            "number write the same file.\n\n"
            "  mpindex run index topics.txt -o run.txt\n"
            "  mpindex run index topics.txt --feedback rm3 -o rm3.txt");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        options_.on_note = print_notice;
        if (text_ && !json_) throw UsageError("--text needs --json");
        const Index index(index_);
        if (text_ && !index.settings().store) {
            throw Error(fmt::format("{} holds no text for --text; build it with --store", index_));
        }
        if (syntax_) options_.syntax = Syntax::full;
        if (json_) {
            options_.format = [&](const Topic& topic, std::span<const Hit> hits) {
                return json_line({{"qid", topic.id}, {"query", topic.text}, {"hits", hits_json(index, hits, text_)}});
            };
        }
        options_.search = ranking_.options(index, scope_.scope());
        if (ranks.is_master()) notice_analysis(index);
        const RunSummary summary = write_run(index, topics_, output_, options_, ranks);
        if (!ranks.is_master()) return;
        const AnalyzerSettings& analyzer = index.settings().analyzer;
        const std::uint64_t unanswered = summary.topics_without_results;
        fmt::print(
            stderr, "topics: {}{}; analyzer: {} (stemmer {}, {} stop words); model: {}{}\n",
            with_commas(summary.topics),
            unanswered > 0 ? fmt::format(", {} without results", with_commas(unanswered)) : "", analyzer.name,
            analyzer.stemmer, analyzer.stopwords.size(), describe(options_.search.ranking),
            options_.feedback.method == FeedbackMethod::none ? "" : "; feedback: " + describe(options_.feedback));
    }

private:
    std::string index_;
    std::string topics_;
    std::string output_;
    bool syntax_ = false;
    bool json_ = false;
    bool text_ = false;
    RunOptions options_;
    ScopeArguments scope_;
    RankingArguments ranking_{options_.search.k};
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace mpindex
