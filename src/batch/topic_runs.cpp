#include <fmt/core.h>

#include <optional>

#include "base/meter.hpp"
#include "base/text.hpp"
#include "batch/sharing.hpp"
#include "eval/topic_prefix.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/output.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(Hit, id, score, document)

namespace {

Query query_for(const Index& index, const Topic& topic, const TopicOptions& options) {
    return query_of(topic, index.settings(), Syntax::plain, options.pretokenized);
}

/// `origin` starts the message of a bad topic.
std::vector<Hit> hits_of(const Index& index, const Topic& topic, const TopicOptions& options, std::string_view origin) {
    SearchOptions search = options.search;
    if (options.remove_query && search.k < SIZE_MAX) ++search.k;
    std::vector<Hit> hits;
    try {
        hits = index.search(query_for(index, topic, options), search);
    } catch (const QueryError& error) {
        throw Error(fmt::format("{}topic {}: {}", origin, printable(topic.id), error.what()));
    }
    if (options.remove_query) std::erase_if(hits, [&](const Hit& hit) { return hit.id == topic.id; });
    hits.resize(std::min(options.search.k, hits.size()));
    return hits;
}

/// Calls `collect(topic, work(topic))` as `batch::share` does, under the caller's watch.
template <class Work, class Collect>
void share_topics(const Communicator& ranks, const std::vector<Topic>& topics, const Watch& watch, Work work,
                  Collect collect) {
    Meter meter(watch);
    const auto work_unless_stopped = [&](std::uint64_t task) {
        meter.check();
        return work(topics[task]);
    };
    batch::share(ranks, topics.size(), work_unless_stopped, [&](std::uint64_t task, const auto& result) {
        collect(topics[task], result);
        meter.report("searching", task + 1, topics.size());
    });
}

std::vector<Topic> choose_topics(const std::string& path, const RunOptions& options) {
    TopicFile file = read_topics(path, options.topic_fields);
    if (options.on_note) std::ranges::for_each(file.notices, options.on_note);
    if (options.only_judged.empty()) return std::move(file.topics);

    const Qrels qrels = read_qrels(options.only_judged);
    std::vector<std::string_view> ids;
    for (const Topic& topic : file.topics) ids.emplace_back(topic.id);
    const auto judged = match_topics(ids, qrels);
    if (judged.empty()) {
        throw Error(fmt::format("{} judges none of the topics in {}; check that both give the same ids",
                                options.only_judged, path));
    }
    std::vector<Topic> chosen;
    std::ranges::copy_if(file.topics, std::back_inserter(chosen),
                         [&](const Topic& topic) { return judged.contains(topic.id); });
    return chosen;
}

}  // namespace

void search_topics(const Index& index, std::span<const Topic> topics, const TopicOptions& options,
                   const TopicVisitor& visit, const Communicator& ranks) {
    check_scope(index, options.search.scope);
    const auto shared = batch::from_master(ranks, [&] { return std::vector(topics.begin(), topics.end()); });
    share_topics(
        ranks, shared, options.watch, [&](const Topic& topic) { return hits_of(index, topic, options, ""); }, visit);
}

RunSummary write_run(const Index& index, const std::string& topics, const std::string& output,
                     const RunOptions& options, const Communicator& ranks) {
    check_run_tag(options.tag);
    check_scope(index, options.search.scope);
    std::optional<Output> out;
    const std::vector<Topic> chosen = batch::from_master(ranks, [&] {
        out.emplace(output, index.folder(), std::vector{topics, options.only_judged});
        return choose_topics(topics, options);
    });

    const std::string origin = topics + ", ";
    const auto lines_of = [&](const Topic& topic) {
        std::string lines;
        append_run_lines(lines, topic.id, hits_of(index, topic, options, origin), options.tag);
        return lines;
    };
    RunSummary summary;
    share_topics(ranks, chosen, options.watch, lines_of, [&](const Topic& topic, const std::string& lines) {
        constexpr std::uint64_t max_notes = 10;
        ++summary.topics;
        if (out) out->write(lines);
        if (lines.empty() && ++summary.topics_without_results <= max_notes && options.on_note) {
            options.on_note(fmt::format(
                "topic {} {}", printable(topic.id),
                index.has_terms(query_for(index, topic, options)) ? "matches no document" : "has no terms"));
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
