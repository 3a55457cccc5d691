#pragma once

#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex {

/// The first `depth` documents in trec_eval's order: by score, then by id, both descending.
[[nodiscard]] std::vector<const Retrieved*> in_rank_order(std::span<const Retrieved> documents,
                                                          std::uint64_t depth = UINT64_MAX);

/// One topic's ranking beside its judgments: all that a measure needs. Ranks count from 1.
struct JudgedRanking {
    /// The grade of a document that the qrels lack, and of one that they list with a negative grade.
    static constexpr int unpooled = -1;
    static constexpr int unjudged = -2;

    JudgedRanking(const Qrels::mapped_type& judgments, std::span<const Retrieved> documents,
                  const EvalOptions& options);

    [[nodiscard]] double retrieved() const { return static_cast<double>(grades.size()); }
    [[nodiscard]] double relevant_retrieved() const { return static_cast<double>(relevant_ranks.size()); }
    [[nodiscard]] double relevant_within(double rank) const;
    [[nodiscard]] bool is_relevant(int grade) const { return grade >= relevance_level; }
    [[nodiscard]] bool is_nonrelevant(int grade) const { return grade >= 0 && grade < relevance_level; }

    int relevance_level;
    std::vector<int> grades;        ///< in rank order
    std::vector<int> ideal_grades;  ///< the topic's positive grades, highest first
    std::vector<double> relevant_ranks;
    double relevant = 0;     ///< among the judgments
    double nonrelevant = 0;  ///< among the judgments
};

}  // namespace mpindex
