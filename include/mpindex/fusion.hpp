#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex {

/// Makes one run of several, which it takes one at a time. A document that a run lacks gets nothing from that run.
class RunFuser {
public:
    static constexpr double usual_constant = 60;

    /// Reciprocal rank fusion: each document gains 1 / (constant + rank), in the order that `evaluate` sees.
    /// Throws UsageError for a negative constant.
    void add_ranks(const Run& run, double constant = usual_constant);

    /// Each document gains `weight` times its score, scaled so that its topic's scores go from 0 to 1; if those are
    /// all equal, each is 1. Throws UsageError for a negative weight, and Error for a score that is not finite.
    void add_scores(const Run& run, double weight);

    /// How many topics are in some of the runs but not in all.
    [[nodiscard]] std::size_t partial_topics() const;

    /// Each topic's best `k` documents, in the order that `evaluate` sees.
    [[nodiscard]] Run fuse(std::size_t k = 1000) const;

private:
    struct Sums {
        std::size_t runs = 0;
        std::unordered_map<std::string, double> scores;
    };

    Sums& sums_of(const std::string& topic);

    std::size_t runs_ = 0;
    std::map<std::string, Sums, std::less<>> topics_;
};

/// Members are the options of `mpindex fuse` with the same names.
struct FusionOptions {
    std::uint64_t k = 1000;
    float constant = RunFuser::usual_constant;
    std::vector<double> weights;  ///< one for each run; if there are any, scores are added in place of ranks
};

struct Fusion {
    Run run;
    std::vector<std::string> notices;  ///< to show to the user: topics that some runs lack
};

/// Fuses `count` runs, and asks for each in its turn. Throws UsageError if the options do not suit so many.
[[nodiscard]] Fusion fuse_runs(std::size_t count, const std::function<Run(std::size_t)>& run_at,
                               const FusionOptions& options = {});

}  // namespace mpindex
