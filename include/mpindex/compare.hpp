#pragma once

// Several runs side by side, with tests of significance.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex {

/// The two-sided p-value of Student's paired t-test; 1 if all pairs are equal, and nothing for fewer than two pairs.
/// Throws UsageError if the lists differ in size.
[[nodiscard]] std::optional<double> paired_t_test(std::span<const double> one, std::span<const double> other);

/// Holm's step-down correction, in the order given.
[[nodiscard]] std::vector<double> holm_corrected(std::span<const double> p_values);

/// One measure of one run. The first run has no p-values, and neither has any run if there is only one topic.
struct ComparedValue {
    double mean = 0;
    std::optional<double> p{};            ///< of the paired t-test against the first run
    std::optional<double> corrected_p{};  ///< by Holm's method, among the runs of this measure
};

struct ComparedRun {
    std::string name;
    std::vector<ComparedValue> values;  ///< one for each measure
};

struct Comparison {
    std::vector<std::string> measures;
    std::vector<ComparedRun> runs;
    std::uint64_t topics = 0;
    std::vector<std::string> notices;  ///< to show to the user: topics and measures that are missing or left out
};

/// Takes runs one at a time, so that only one need be in memory. All are scored on the same topics: the judged ones
/// that any run has, or with `complete` all judged ones. A topic that a run lacks counts as an empty ranking.
class RunComparer {
public:
    /// `qrels` must outlive it. Without measures it takes AP, nDCG@10, RR@10, P@10 and R@1000. Measures that are not
    /// means over topics are left out; throws UsageError if none is left, or for an unknown one.
    RunComparer(const Qrels& qrels, EvalOptions options);

    /// The first run is the baseline. Throws Error, naming the run, if none of its topics is judged.
    void add(const std::string& name, const Run& run);
    /// The same for a run's file, with its path for a name, in the memory that `evaluate_file` takes.
    void add_file(const std::string& path);

    [[nodiscard]] Comparison compare() const;

private:
    struct ScoredRun {
        std::string name;
        std::vector<std::vector<double>> values;  // by measure, then by judged topic
        std::vector<bool> has_topic;
    };

    template <class AnyRun>
    void add_any(const std::string& name, const AnyRun& run);

    const Qrels& qrels_;
    EvalOptions options_;
    std::vector<std::string> measures_;
    std::vector<std::string> notices_;
    std::vector<ScoredRun> runs_;
};

enum class TableFormat : std::uint8_t { text, markdown, latex, csv };

/// A row for each run. CSV has all digits and both p-values; the others mark a corrected p-value under 0.05.
[[nodiscard]] std::string format_comparison(const Comparison& comparison, TableFormat format = TableFormat::text);

}  // namespace mpindex
