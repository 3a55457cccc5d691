#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <unordered_set>

#include "base/text.hpp"
#include "eval/measures.hpp"
#include "eval/packed_run.hpp"
#include "eval/topic_prefix.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// Keeps a topic that scores 0 from making a geometric mean 0.
constexpr double least_geometric_factor = 1e-5;

std::string quoted_grades(const JudgedRanking& ranking, double depth) {
    std::string text = "'";
    for (const int grade :
         std::span(ranking.grades).first(static_cast<std::size_t>(std::min(depth, ranking.retrieved())))) {
        text += grade > 9                          ? '>'
                : grade >= 0                       ? static_cast<char>('0' + grade)
                : grade == JudgedRanking::unpooled ? '-'
                                                   : '.';
    }
    return text + "'";
}

Measurement measurement(const ChosenMeasure& chosen, const std::string& topic, double value) {
    const bool whole =
        chosen.measure->kind == Measure::Kind::count || chosen.measure->kind == Measure::Kind::topic_count;
    return {chosen.label, topic, value, fmt::format("{:.{}f}", value, whole ? 0 : 4)};
}

/// Adds a topic's line, if the measure has one, and returns its share of the total.
double measure_topic(const ChosenMeasure& chosen, const std::string& topic, const JudgedRanking& ranking,
                     std::vector<Measurement>& lines) {
    using enum Measure::Kind;
    const double value = chosen.measure->compute(ranking, chosen.parameter);
    const Measure::Kind kind = chosen.measure->kind;
    if (kind == mean || kind == count) lines.push_back(measurement(chosen, topic, value));
    if (kind == grade_string) lines.push_back({chosen.label, topic, 0, quoted_grades(ranking, chosen.parameter)});
    return kind == geometric_mean ? std::log(std::max(value, least_geometric_factor)) : value;
}

void summarize(const ChosenMeasure& chosen, double total, double topics, const std::string& tag,
               std::vector<Measurement>& lines) {
    using enum Measure::Kind;
    switch (chosen.measure->kind) {
        case mean:
            lines.push_back(measurement(chosen, "all", total / topics));
            break;
        case geometric_mean:
            lines.push_back(measurement(chosen, "all", std::exp(total / topics)));
            break;
        case count:
        case topic_count:
            lines.push_back(measurement(chosen, "all", total));
            break;
        case run_tag:
            lines.push_back({chosen.label, "all", 0, tag});
            break;
        case grade_string:
            break;
    }
}

/// Each gives a topic's documents, which last until another is called.
using Rankings = std::map<std::string_view, std::function<std::span<const Retrieved>()>>;

/// The run's judged topics, by their ids in the judgments.
template <class AnyRun, class Unpack>
Rankings judged_rankings(const Qrels& qrels, const AnyRun& run, Unpack unpack, Evaluation& evaluation) {
    std::vector<std::string_view> topics;
    for (const auto& [topic, documents] : run.topics) topics.emplace_back(topic);
    const auto matches = match_topics(topics, qrels);
    if (matches.empty()) {
        const auto first = [](const auto& all) { return all.empty() ? "" : printable(all.begin()->first); };
        throw Error(
            fmt::format("no topic of the run is judged: the run has ids like '{}', and the qrels like '{}'; give the "
                        "judgments of these topics, with the same ids",
                        first(run.topics), first(qrels)));
    }
    if (const auto& [ours, theirs] = *matches.begin(); ours != theirs) {
        evaluation.notices.push_back(
            fmt::format("topics are matched by number: the run's {} is the qrels' {}", ours, theirs));
    }
    Rankings rankings;
    for (const auto& [topic, documents] : run.topics) {
        if (const auto match = matches.find(topic); match != matches.end()) {
            rankings.emplace(match->second, [unpack, results = &documents] { return unpack(*results); });
        } else {
            evaluation.unjudged_topics.push_back(topic);
        }
    }
    return rankings;
}

/// A run that is merely bad still finds some document that is judged, if only for another topic.
void notice_unrelated_ids(const Qrels& qrels, const Rankings& rankings, Evaluation& evaluation) {
    std::unordered_set<std::string_view> judged;
    for (const auto& [topic, judgments] : qrels) {
        for (const auto& [document, grade] : judgments) judged.insert(document);
    }
    std::optional<std::string> example;
    for (const auto& [topic, ranking] : rankings) {
        const std::span<const Retrieved> documents = ranking();
        if (std::ranges::any_of(documents, [&](const Retrieved& each) { return judged.contains(each.id); })) return;
        if (!example && !documents.empty()) example = documents.front().id;
    }
    if (!example || judged.empty()) return;
    evaluation.notices.push_back(
        fmt::format("no document of the run is judged: the run has ids like '{}', and the qrels like '{}'; if they "
                    "name the same documents, build the index again with --id-field",
                    printable(*example), printable(std::ranges::min(judged))));
}

std::string first_few_topics(const std::vector<std::string>& topics) {
    constexpr std::size_t shown = 5;
    std::string list;
    for (std::size_t i = 0; i < std::min(shown, topics.size()); ++i) list += (i > 0 ? ", " : "") + printable(topics[i]);
    return topics.size() > shown ? list + ", ..." : list;
}

template <class AnyRun, class Unpack>
Evaluation evaluate_any(const Qrels& qrels, const AnyRun& run, const EvalOptions& options, Unpack unpack) {
    const std::vector<ChosenMeasure> measures = choose_measures(options.measures);
    if (options.relevance_level < 0) throw UsageError("-l cannot be negative: such grades mean 'not judged'");
    Evaluation evaluation{.judged_topics = qrels.size()};
    const Rankings rankings = judged_rankings(qrels, run, unpack, evaluation);
    notice_unrelated_ids(qrels, rankings, evaluation);

    std::vector<double> totals(measures.size());
    double topics = 0;
    for (const auto& [topic, judgments] : qrels) {
        const auto results = rankings.find(topic);
        const bool missing = results == rankings.end();
        if (missing) evaluation.missing_topics.push_back(topic);
        if (missing && !options.complete) continue;
        const std::span<const Retrieved> documents = missing ? std::span<const Retrieved>() : results->second();
        std::map<std::pair<int, bool>, JudgedRanking> by_settings;
        for (std::size_t i = 0; i < measures.size(); ++i) {
            const EvalOptions own{.judged_only = measures[i].judged_only.value_or(options.judged_only),
                                  .depth = options.depth,
                                  .relevance_level = measures[i].relevance_level.value_or(options.relevance_level)};
            const JudgedRanking& ranking =
                by_settings.try_emplace({own.relevance_level, own.judged_only}, judgments, documents, own)
                    .first->second;
            totals[i] += measure_topic(measures[i], topic, ranking, evaluation.per_topic);
        }
        ++topics;
    }
    for (std::size_t i = 0; i < measures.size(); ++i)
        summarize(measures[i], totals[i], topics, run.tag, evaluation.summary);
    return evaluation;
}

}  // namespace

Evaluation evaluate(const Qrels& qrels, const Run& run, const EvalOptions& options) {
    return evaluate_any(qrels, run, options, [](std::span<const Retrieved> documents) { return documents; });
}

Evaluation evaluate(const Qrels& qrels, const PackedRun& run, const EvalOptions& options) {
    std::vector<Retrieved> documents;
    return evaluate_any(qrels, run, options,
                        [&](const PackedResults& results) { return std::span(documents = results.unpack()); });
}

Evaluation evaluate_file(const Qrels& qrels, const std::string& path, const EvalOptions& options) {
    return evaluate(qrels, read_packed_run(path), options);
}

double Evaluation::value(std::string_view measure) const {
    const auto found =
        std::ranges::find_if(summary, [&](const Measurement& each) { return ascii::same(each.measure, measure); });
    if (found == summary.end()) throw UsageError(fmt::format("the evaluation has no measure '{}'", measure));
    return found->value;
}

std::vector<std::string> topic_notices(const Evaluation& evaluation, const EvalOptions& options) {
    std::vector<std::string> notices;
    if (const auto& missing = evaluation.missing_topics; !missing.empty()) {
        notices.push_back(fmt::format(
            "judged topics missing from the run: {} of {} ({}); {}", missing.size(), evaluation.judged_topics,
            first_few_topics(missing),
            options.complete ? "they score 0" : "they are left out of the means, and -c would score them 0"));
    }
    if (const auto& unjudged = evaluation.unjudged_topics; !unjudged.empty()) {
        notices.push_back(fmt::format("topics of the run without judgments: {} ({}); they are left out",
                                      unjudged.size(), first_few_topics(unjudged)));
    }
    return notices;
}

std::string format_measurements(std::span<const Measurement> measurements) {
    std::string lines;
    for (const Measurement& each : measurements) {
        lines += fmt::format("{:<22}\t{}\t{}\n", each.measure, printable(each.topic), printable(each.text));
    }
    return lines;
}

}  // namespace mpindex
