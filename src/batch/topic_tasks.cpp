#include "batch/topic_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "eval/topic_prefix.hpp"

namespace mpindex::batch {
namespace {

/// For each topic that is judged, its id in the judgments. Throws Error if none is.
std::map<std::string, std::string> judged_topics(std::span<const TopicTask> tasks, const std::string& topics_path,
                                                 const Qrels& qrels, const std::string& qrels_path) {
    std::vector<std::string_view> ids;
    for (const TopicTask& task : tasks) ids.emplace_back(task.topic.id);
    const auto judged = match_topics(ids, qrels);
    if (judged.empty()) {
        throw Error(fmt::format("{} judges none of the topics in {}; check that both give the same ids", qrels_path,
                                topics_path));
    }
    return {judged.begin(), judged.end()};
}

void add_exclusions(std::vector<TopicTask>& tasks, const std::string& topics_path, const std::string& qrels_path) {
    const Qrels qrels = read_qrels(qrels_path);
    const auto judged = judged_topics(tasks, topics_path, qrels, qrels_path);
    for (TopicTask& task : tasks) {
        const auto topic = judged.find(task.topic.id);
        if (topic == judged.end()) continue;
        for (const auto& [id, grade] : qrels.at(topic->second)) {
            if (grade > 0) task.excluded.push_back(id);
        }
        std::ranges::sort(task.excluded);
    }
}

/// Leaves only the topics that the run has.
void add_candidates(std::vector<TopicTask>& tasks, const std::string& topics_path, const RunOptions& options) {
    Run run = read_run(options.rescore);
    const std::size_t dropped =
        std::erase_if(tasks, [&](const TopicTask& task) { return !run.topics.contains(task.topic.id); });
    if (tasks.empty()) {
        throw Error(fmt::format("{} has none of the topics in {}; check that both give the same ids", options.rescore,
                                topics_path));
    }
    for (TopicTask& task : tasks) {
        task.has_candidates = true;
        for (Retrieved& document : run.topics[task.topic.id]) task.candidates.push_back(std::move(document.id));
    }
    if (!options.on_note) return;
    if (dropped > 0)
        options.on_note(fmt::format("topics that {} lacks: {}; they are left out", options.rescore, dropped));
    if (const std::size_t unknown = run.topics.size() - tasks.size(); unknown > 0) {
        options.on_note(
            fmt::format("topics of {} that {} lacks: {}; they are left out", options.rescore, topics_path, unknown));
    }
}

}  // namespace

std::vector<TopicTask> read_tasks(const std::string& topics, const RunOptions& options) {
    if (std::ranges::count(std::vector{topics, options.only_judged, options.exclude, options.rescore}, "-") > 1) {
        throw UsageError("only one file can be standard input");
    }
    TopicFile file = read_topics(topics, options.topic_fields);
    if (options.on_note) std::ranges::for_each(file.notices, options.on_note);
    std::vector<TopicTask> tasks;
    for (Topic& topic : file.topics) tasks.push_back({std::move(topic)});

    if (!options.rescore.empty()) add_candidates(tasks, topics, options);
    if (!options.exclude.empty()) add_exclusions(tasks, topics, options.exclude);
    if (!options.only_judged.empty()) {
        const auto judged = judged_topics(tasks, topics, read_qrels(options.only_judged), options.only_judged);
        std::erase_if(tasks, [&](const TopicTask& task) { return !judged.contains(task.topic.id); });
    }
    return tasks;
}

}  // namespace mpindex::batch
