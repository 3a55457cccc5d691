#include <fmt/core.h>

#include <optional>

#include "base/meter.hpp"
#include "base/text.hpp"
#include "batch/shared_searches.hpp"
#include "batch/sharing.hpp"
#include "batch/topic_tasks.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/output.hpp"

namespace mpindex {

namespace batch {
MPINDEX_SERIALIZE(TopicTask, topic, has_candidates, candidates, excluded)
}

namespace {

using batch::TopicTask;

/// Calls `collect(topic, answer(topic, hits))` as `batch::share_searches` does, under the caller's watch. `origin`
/// starts the message of a bad topic.
template <class Answer, class Collect>
void share_topics(const Index& index, const std::vector<TopicTask>& tasks, const TopicOptions& options,
                  const Communicator& ranks, std::string_view origin, Answer answer, Collect collect) {
    Meter meter(options.watch);
    const auto answer_task = [&](std::size_t task, const batch::Finder& find) {
        meter.check();
        try {
            return answer(tasks[task].topic, find().hits);
        } catch (const QueryError& error) {
            throw Error(fmt::format("{}topic {}: {}", origin, printable(tasks[task].topic.id), error.what()));
        }
    };
    batch::share_searches(index, tasks, options, ranks, answer_task, [&](std::size_t task, const auto& result) {
        collect(tasks[task].topic, result);
        meter.report("searching", task + 1, tasks.size());
    });
}

}  // namespace

void check_topic_options(const Index& index, const TopicOptions& options) {
    check_scope(index, options.search.scope);
    check_feedback(index, options.feedback);
}

void search_topics(const Index& index, std::span<const Topic> topics, const TopicOptions& options,
                   const TopicVisitor& visit, const Communicator& ranks) {
    check_topic_options(index, options);
    const auto shared = batch::from_master(ranks, [&] {
        std::vector<TopicTask> tasks;
        for (const Topic& topic : topics) tasks.push_back({topic});
        return tasks;
    });
    share_topics(index, shared, options, ranks, "", [](const Topic&, std::vector<Hit> hits) { return hits; }, visit);
}

RankedRun run_topics(const Index& index, RunInput input, const TopicOptions& options, const Communicator& ranks) {
    check_topic_options(index, options);
    const auto tasks = batch::from_master(ranks, [&] { return batch::tasks_of(std::move(input)); });
    RankedRun run;
    share_topics(
        index, tasks, options, ranks, "", [](const Topic&, std::vector<Hit> hits) { return hits; },
        [&](const Topic& topic, std::span<const Hit> hits) { run.topics.emplace_back(topic.id, hits); });
    return run;
}

RunSummary write_run(const Index& index, const std::string& topics, const std::string& output,
                     const RunOptions& options, const Communicator& ranks) {
    check_run_tag(options.tag);
    check_topic_options(index, options);
    std::optional<Output> out;
    const std::vector<TopicTask> tasks = batch::from_master(ranks, [&] {
        out.emplace(output, index.folder(), std::vector{topics, options.only_judged, options.exclude, options.rescore});
        return batch::read_tasks(topics, options);
    });

    const auto answer_of = [&](const Topic& topic, const std::vector<Hit>& hits) {
        std::string text = options.format ? options.format(topic, hits) : "";
        if (!options.format) append_run_lines(text, topic.id, hits, options.tag);
        return std::pair(std::move(text), hits.empty());
    };
    RunSummary summary;
    share_topics(index, tasks, options, ranks, topics + ", ", answer_of, [&](const Topic& topic, const auto& answer) {
        constexpr std::uint64_t max_notes = 10;
        const auto& [text, is_empty] = answer;
        ++summary.topics;
        if (out) out->write(text);
        if (is_empty && ++summary.topics_without_results <= max_notes && options.on_note) {
            const Query query = query_of(topic, index.settings(), options.syntax, options.pretokenized);
            options.on_note(fmt::format("topic {} {}", printable(topic.id),
                                        index.has_terms(query) ? "matches no document" : "has no terms"));
        }
    });
    // Every rank learns whether the file is whole.
    on_master(ranks, [&] {
        if (out) out->finish();
        return std::string();
    });
    return summary;
}

}  // namespace mpindex
