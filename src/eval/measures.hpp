#pragma once

#include <optional>

#include "eval/judged_ranking.hpp"

namespace mpindex {

/// One of trec_eval's measures.
struct Measure {
    /// How topics add up, and what is printed.
    enum class Kind : std::uint8_t { mean, geometric_mean, count, topic_count, run_tag, grade_string };
    /// What may follow the name and a dot.
    enum class Parameters : std::uint8_t { none, ranks, fractions, one_rank, one_number, persistence };

    std::string_view name;
    double (*compute)(const JudgedRanking& ranking, double parameter);
    Kind kind = Kind::mean;
    Parameters parameters = Parameters::none;
    std::string_view defaults;
};

/// In the order of trec_eval's output.
[[nodiscard]] std::span<const Measure> all_measures();

/// A measure with one value of its parameter: one line of output.
struct ChosenMeasure {
    const Measure* measure;
    double parameter;
    std::string label;
    bool is_default = true;
    std::optional<int> relevance_level{};  ///< this and the next, where set, take the place of the options
    std::optional<bool> judged_only{};
};

/// Resolves the values of -m, in the order of the output: trec_eval's, and then its aliases as they were given. Throws
/// UsageError.
[[nodiscard]] std::vector<ChosenMeasure> choose_measures(std::span<const std::string> requests);

}  // namespace mpindex
