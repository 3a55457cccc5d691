#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/query_arguments.hpp"
#include "codec/varint.hpp"
#include "comm/task_farm.hpp"
#include "export/export_file.hpp"
#include "index/manifest.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {
namespace {

std::string pack_topics(const std::vector<Topic>& topics) {
    Bytes packed;
    for (const Topic& topic : topics) {
        append_string(packed, topic.id);
        append_string(packed, topic.text);
    }
    return std::string(packed.view());
}

std::vector<Topic> unpack_topics(const std::string& packed) {
    std::vector<Topic> topics;
    for (const char* at = packed.data(); at != packed.data() + packed.size();) {
        topics.push_back({std::string(get_string(at)), std::string(get_string(at))});
    }
    return topics;
}

class RunCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("TOPICS", topics_, "TREC, web-track, JSON, TSV or id:query topics").required();
        arguments.add("-o,--output", output_, "The run file, gzipped if it ends in .gz; - prints it")
            .named("RUN")
            .required();
        ranking_.declare(arguments);
        arguments.add("--topic-field", fields_, "The fields to search for, such as title,desc")
            .named("FIELDS")
            .with_commas()
            .by_default("title");
        arguments.add("--tag", tag_, "The run's name, for its last column").named("NAME");
        arguments.add("--only-judged", qrels_, "Leave out the topics that these judgments lack").named("QRELS");
        arguments.flag("--remove-query", remove_query_, "Leave out a document whose id is the topic's");
        arguments.footer(
            "Each topic is a bag of words. Ranks share the topics, and any number write the same file.\n\n  mpindex "
            "run index topics.txt -o run.txt");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        const SearchOptions options = ranking_.options();
        check_tag();
        refuse_to_replace_input(output_, topics_);
        refuse_to_replace_input(output_, qrels_);
        refuse_to_replace_index_file(output_, index_);
        const Index index(index_);
        std::optional<ExportFile> out;
        const std::vector<Topic> topics = unpack_topics(on_master(ranks, [&] {
            std::string chosen = pack_topics(choose_topics());
            out.emplace(output_);
            return chosen;
        }));

        std::uint64_t unanswered = 0;
        share_tasks(
            ranks, topics.size(), [&](std::uint64_t topic) { return lines_of(index, topics[topic], options); },
            [&](std::uint64_t topic, const std::string& lines) {
                if (out) out->write(lines);
                if (lines.empty() && ++unanswered <= max_notices) explain_no_lines(index, topics[topic]);
            });
        if (!out) return;
        out->finish();
        fmt::print(stderr, "topics: {}{}; analyzer: {}; model: {}\n", with_commas(topics.size()),
                   unanswered > 0 ? fmt::format(", {} without results", with_commas(unanswered)) : "",
                   describe_analyzer(index.settings().analyzer), describe(options.ranking));
    }

private:
    static constexpr std::uint64_t max_notices = 10;

    static std::string describe_analyzer(const AnalyzerSettings& analyzer) {
        return fmt::format("{} (stemmer {}, {} stop words)", analyzer.name, analyzer.stemmer,
                           analyzer.stopwords.size());
    }

    static void explain_no_lines(const Index& index, const Topic& topic) {
        fmt::print(stderr, "mpindex: topic {} {}\n", printable(topic.id),
                   index.has_terms({topic.text, Syntax::plain}) ? "matches no document" : "has no terms");
    }

    void check_tag() const {
        try {
            check_run_field("tag", tag_);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
    }

    [[nodiscard]] std::vector<Topic> choose_topics() const {
        TopicFile file = read_topics(topics_, fields_);
        for (const std::string& notice : file.notices) fmt::print(stderr, "mpindex: {}\n", notice);
        if (!qrels_.empty()) {
            const Qrels qrels = read_qrels(qrels_);
            std::erase_if(file.topics, [&](const Topic& topic) { return !qrels.contains(topic.id); });
            if (file.topics.empty())
                throw Error(fmt::format("{} judges none of the topics in {}; check that both give the same ids", qrels_,
                                        topics_));
        }
        return std::move(file.topics);
    }

    [[nodiscard]] std::string lines_of(const Index& index, const Topic& topic, SearchOptions options) const {
        const std::size_t k = options.k;
        if (remove_query_ && k < SIZE_MAX) ++options.k;
        std::vector<Hit> hits;
        try {
            hits = index.search({topic.text, Syntax::plain}, options);
        } catch (const QueryError& error) {
            throw Error(fmt::format("{}, topic {}: {}", topics_, printable(topic.id), error.what()));
        }
        if (remove_query_) std::erase_if(hits, [&](const Hit& hit) { return hit.id == topic.id; });
        std::string lines;
        append_run_lines(lines, topic.id, std::span(hits).first(std::min(k, hits.size())), tag_);
        return lines;
    }

    std::string index_;
    std::string topics_;
    std::string output_;
    RankingArguments ranking_{1000};
    std::vector<std::string> fields_;
    std::string tag_ = "mpindex";
    std::string qrels_;
    bool remove_query_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace mpindex
