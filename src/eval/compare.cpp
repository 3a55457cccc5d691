#include "mpindex/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "eval/measures.hpp"
#include "eval/packed_run.hpp"

namespace mpindex {
namespace {

/// `samples` has each run's value for each topic.
std::vector<ComparedValue> compare_samples(const std::vector<std::vector<double>>& samples) {
    std::vector<ComparedValue> values;
    std::vector<double> p_values;
    for (const std::vector<double>& sample : samples) {
        const std::optional<double> p = values.empty() ? std::nullopt : paired_t_test(sample, samples[0]);
        if (p) p_values.push_back(*p);
        values.push_back({std::accumulate(sample.begin(), sample.end(), 0.0) / static_cast<double>(sample.size()), p});
    }
    for (std::size_t run = 0; const double p : holm_corrected(p_values)) values[++run].corrected_p = p;
    return values;
}

}  // namespace

RunComparer::RunComparer(const Qrels& qrels, EvalOptions options) : qrels_(qrels), options_(std::move(options)) {
    if (options_.measures.empty()) options_.measures = {"AP", "nDCG@10", "RR@10", "P@10", "R@1000"};
    std::vector<std::string> left_out;
    for (const ChosenMeasure& chosen : choose_measures(options_.measures)) {
        (chosen.measure->kind == Measure::Kind::mean ? measures_ : left_out).push_back(chosen.label);
    }
    if (left_out.empty()) return;
    notices_.push_back(fmt::format("a table holds only means over topics, so not {}", fmt::join(left_out, ", ")));
    if (measures_.empty()) throw UsageError(notices_.back());
}

template <class AnyRun>
void RunComparer::add_any(const std::string& name, const AnyRun& run) {
    EvalOptions every_topic = options_;
    every_topic.complete = true;
    Evaluation evaluation;
    try {
        evaluation = evaluate(qrels_, run, every_topic);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", printable(name), error.what()));
    }
    ScoredRun& scored = runs_.emplace_back(name, std::vector<std::vector<double>>(measures_.size()));
    for (const Measurement& each : evaluation.per_topic) {
        const auto measure = std::ranges::find(measures_, each.measure);
        if (measure != measures_.end()) scored.values[measure - measures_.begin()].push_back(each.value);
    }
    for (const auto& [topic, judgments] : qrels_) {
        scored.has_topic.push_back(!std::ranges::binary_search(evaluation.missing_topics, topic));
    }
    if (const std::size_t unjudged = evaluation.unjudged_topics.size(); unjudged > 0) {
        evaluation.notices.push_back(fmt::format("left out for want of judgments: {}", counted(unjudged, "topic")));
    }
    for (const std::string& notice : evaluation.notices) notices_.push_back(printable(name) + ": " + notice);
}

void RunComparer::add(const std::string& name, const Run& run) {
    add_any(name, run);
}

void RunComparer::add_file(const std::string& path) {
    add_any(path, read_packed_run(path));
}

Comparison RunComparer::compare() const {
    std::vector<std::size_t> topics;
    for (std::size_t topic = 0; topic < qrels_.size(); ++topic) {
        const auto has_it = [&](const ScoredRun& run) { return run.has_topic[topic]; };
        if (options_.complete || std::ranges::any_of(runs_, has_it)) topics.push_back(topic);
    }
    Comparison comparison{measures_, {}, topics.size(), notices_};
    if (topics.size() < qrels_.size()) {
        comparison.notices.push_back(
            fmt::format("judged topics that no run has: {} of {}; they are left out, and -c would score them 0",
                        qrels_.size() - topics.size(), qrels_.size()));
    }
    for (const ScoredRun& run : runs_) {
        comparison.runs.push_back({run.name, {}});
        const std::size_t lacking = topics.size() - std::ranges::count(run.has_topic, true);
        if (lacking == 0) continue;
        comparison.notices.push_back(
            fmt::format("{} lacks {} of the {} topics; they score 0", printable(run.name), lacking, topics.size()));
    }
    for (std::size_t measure = 0; measure < measures_.size(); ++measure) {
        std::vector<std::vector<double>> samples;
        for (const ScoredRun& run : runs_) {
            std::vector<double>& sample = samples.emplace_back();
            for (const std::size_t topic : topics) sample.push_back(run.values[measure][topic]);
        }
        for (std::size_t run = 0; const ComparedValue& value : compare_samples(samples)) {
            comparison.runs[run++].values.push_back(value);
        }
    }
    return comparison;
}

}  // namespace mpindex
