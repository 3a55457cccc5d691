#include "batch/topic_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "eval/topic_prefix.hpp"

namespace mpindex::batch {
namespace {

/// For each topic that is judged, its id in the judgments. Throws Error if none is.
std::map<std::string, std::string> judged_topics(std::span<const TopicTask> tasks, const std::string& topics_name,
                                                 const Named<Qrels>& qrels) {
    std::vector<std::string_view> ids;
    for (const TopicTask& task : tasks) ids.emplace_back(task.topic.id);
    const auto judged = match_topics(ids, qrels.value);
    if (judged.empty()) {
        throw Error(fmt::format("{} judges none of the topics in {}; check that both give the same ids", qrels.name,
                                topics_name));
    }
    return {judged.begin(), judged.end()};
}

void add_exclusions(std::vector<TopicTask>& tasks, const std::string& topics_name, const Named<Qrels>& qrels) {
    const auto judged = judged_topics(tasks, topics_name, qrels);
    for (TopicTask& task : tasks) {
        const auto topic = judged.find(task.topic.id);
        if (topic == judged.end()) continue;
        for (const auto& [id, grade] : qrels.value.at(topic->second)) {
            if (grade > 0) task.excluded.push_back(id);
        }
        std::ranges::sort(task.excluded);
    }
}

/// Leaves only the topics that the run has.
void add_candidates(std::vector<TopicTask>& tasks, RunInput& input) {
    const std::string& topics_name = input.topics.name;
    const std::string& run_name = input.rescore->name;
    Run& run = input.rescore->value;
    const std::size_t dropped =
        std::erase_if(tasks, [&](const TopicTask& task) { return !run.topics.contains(task.topic.id); });
    if (tasks.empty()) {
        throw Error(
            fmt::format("{} has none of the topics in {}; check that both give the same ids", run_name, topics_name));
    }
    for (TopicTask& task : tasks) {
        task.has_candidates = true;
        for (Retrieved& document : run.topics[task.topic.id]) task.candidates.push_back(std::move(document.id));
    }
    if (!input.on_note) return;
    if (dropped > 0) input.on_note(fmt::format("topics that {} lacks: {}; they are left out", run_name, dropped));
    if (const std::size_t unknown = run.topics.size() - tasks.size(); unknown > 0) {
        input.on_note(fmt::format("topics of {} that {} lacks: {}; they are left out", run_name, topics_name, unknown));
    }
}

}  // namespace

std::vector<TopicTask> tasks_of(RunInput input) {
    std::vector<TopicTask> tasks;
    for (Topic& topic : input.topics.value) tasks.push_back({std::move(topic)});
    if (tasks.empty()) return tasks;

    if (input.rescore) add_candidates(tasks, input);
    if (input.exclude) add_exclusions(tasks, input.topics.name, *input.exclude);
    if (input.only_judged) {
        const auto judged = judged_topics(tasks, input.topics.name, *input.only_judged);
        std::erase_if(tasks, [&](const TopicTask& task) { return !judged.contains(task.topic.id); });
    }
    return tasks;
}

std::vector<TopicTask> read_tasks(const std::string& topics, const RunOptions& options) {
    if (std::ranges::count(std::vector{topics, options.only_judged, options.exclude, options.rescore}, "-") > 1) {
        throw UsageError("only one file can be standard input");
    }
    TopicFile file = read_topics(topics, options.topic_fields);
    if (options.on_note) std::ranges::for_each(file.notices, options.on_note);
    RunInput input{.topics = {topics, std::move(file.topics)}, .on_note = options.on_note};
    if (!options.rescore.empty()) input.rescore = {options.rescore, read_run(options.rescore)};
    if (!options.exclude.empty()) input.exclude = {options.exclude, read_qrels(options.exclude)};
    if (!options.only_judged.empty()) input.only_judged = {options.only_judged, read_qrels(options.only_judged)};
    return tasks_of(std::move(input));
}

}  // namespace mpindex::batch
