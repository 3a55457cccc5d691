#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "eval/measures.hpp"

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

void summarize(const ChosenMeasure& chosen, double total, double topics, const Run& run,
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
            lines.push_back({chosen.label, "all", 0, run.tag});
            break;
        case grade_string:
            break;
    }
}

}  // namespace

Evaluation evaluate(const Qrels& qrels, const Run& run, const EvalOptions& options) {
    const std::vector<ChosenMeasure> measures = choose_measures(options.measures);
    if (options.relevance_level < 0) throw UsageError("-l cannot be negative: such grades mean 'not judged'");
    Evaluation evaluation;
    for (const auto& [topic, documents] : run.topics) {
        if (!qrels.contains(topic)) evaluation.unjudged_topics.push_back(topic);
    }
    if (evaluation.unjudged_topics.size() == run.topics.size()) {
        const auto first = [](const auto& topics) { return topics.empty() ? "" : printable(topics.begin()->first); };
        throw Error(
            fmt::format("no topic of the run is judged: the run has ids like '{}', and the qrels like '{}'; give the "
                        "judgments of these topics, with the same ids",
                        first(run.topics), first(qrels)));
    }

    std::vector<double> totals(measures.size());
    double topics = 0;
    for (const auto& [topic, judgments] : qrels) {
        const auto results = run.topics.find(topic);
        const bool missing = results == run.topics.end();
        if (missing) evaluation.missing_topics.push_back(topic);
        if (missing && !options.complete) continue;
        const JudgedRanking ranking(judgments, missing ? std::span<const Retrieved>() : results->second, options);
        for (std::size_t i = 0; i < measures.size(); ++i) {
            totals[i] += measure_topic(measures[i], topic, ranking, evaluation.per_topic);
        }
        ++topics;
    }
    for (std::size_t i = 0; i < measures.size(); ++i)
        summarize(measures[i], totals[i], topics, run, evaluation.summary);
    return evaluation;
}

double Evaluation::value(std::string_view measure) const {
    const auto found = std::ranges::find(summary, measure, &Measurement::measure);
    if (found == summary.end()) throw UsageError(fmt::format("the evaluation has no measure '{}'", measure));
    return found->value;
}

std::string format_measurements(std::span<const Measurement> measurements) {
    std::string lines;
    for (const Measurement& each : measurements) {
        lines += fmt::format("{:<22}\t{}\t{}\n", each.measure, printable(each.topic), printable(each.text));
    }
    return lines;
}

}  // namespace mpindex
