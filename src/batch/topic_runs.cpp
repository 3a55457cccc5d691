#include <fmt/core.h>

#include <optional>

#include "base/meter.hpp"
#include "base/text.hpp"
#include "batch/sharing.hpp"
#include "batch/topic_tasks.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/output.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(Hit, id, score, document)

namespace batch {
MPINDEX_SERIALIZE(TopicTask, topic, has_candidates, candidates, excluded)
}

namespace {

using batch::TopicTask;

void check_options(const Index& index, const TopicOptions& options) {
    check_scope(index, options.search.scope);
    check_feedback(index, options.feedback);
}

/// `origin` starts the message of a bad topic.
std::vector<Hit> hits_of(const Index& index, const TopicTask& task, const TopicOptions& options,
                         std::string_view origin) {
    try {
        batch::TopicSearch search(index, task, options);
        while (!search.is_done()) search.take(search.find());
        return std::move(search).hits();
    } catch (const QueryError& error) {
        throw Error(fmt::format("{}topic {}: {}", origin, printable(task.topic.id), error.what()));
    }
}

/// Calls `collect(topic, work(task))` as `batch::share` does, under the caller's watch.
template <class Work, class Collect>
void share_topics(const Communicator& ranks, const std::vector<TopicTask>& tasks, const Watch& watch, Work work,
                  Collect collect) {
    Meter meter(watch);
    const auto work_unless_stopped = [&](std::uint64_t task) {
        meter.check();
        return work(tasks[task]);
    };
    batch::share(ranks, tasks.size(), work_unless_stopped, [&](std::uint64_t task, const auto& result) {
        collect(tasks[task].topic, result);
        meter.report("searching", task + 1, tasks.size());
    });
}

}  // namespace

void search_topics(const Index& index, std::span<const Topic> topics, const TopicOptions& options,
                   const TopicVisitor& visit, const Communicator& ranks) {
    check_options(index, options);
    const auto shared = batch::from_master(ranks, [&] {
        std::vector<TopicTask> tasks;
        for (const Topic& topic : topics) tasks.push_back({topic});
        return tasks;
    });
    share_topics(
        ranks, shared, options.watch, [&](const TopicTask& task) { return hits_of(index, task, options, ""); }, visit);
}

RunSummary write_run(const Index& index, const std::string& topics, const std::string& output,
                     const RunOptions& options, const Communicator& ranks) {
    check_run_tag(options.tag);
    check_options(index, options);
    std::optional<Output> out;
    const std::vector<TopicTask> tasks = batch::from_master(ranks, [&] {
        out.emplace(output, index.folder(), std::vector{topics, options.only_judged, options.exclude, options.rescore});
        return batch::read_tasks(topics, options);
    });

    const std::string origin = topics + ", ";
    const auto answer_of = [&](const TopicTask& task) {
        const std::vector<Hit> hits = hits_of(index, task, options, origin);
        std::string text = options.format ? options.format(task.topic, hits) : "";
        if (!options.format) append_run_lines(text, task.topic.id, hits, options.tag);
        return std::pair(std::move(text), hits.empty());
    };
    RunSummary summary;
    share_topics(ranks, tasks, options.watch, answer_of, [&](const Topic& topic, const auto& answer) {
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
