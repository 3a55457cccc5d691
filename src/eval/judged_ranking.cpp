#include "eval/judged_ranking.hpp"

#include <algorithm>
#include <tuple>

namespace mpindex {

std::vector<const Retrieved*> in_rank_order(std::span<const Retrieved> documents, std::uint64_t depth) {
    std::vector<const Retrieved*> order;
    order.reserve(documents.size());
    for (const Retrieved& document : documents) order.push_back(&document);
    std::ranges::sort(order, std::greater(), [](const Retrieved* each) { return std::tie(each->score, each->id); });
    order.resize(std::min<std::uint64_t>(order.size(), depth));
    return order;
}

JudgedRanking::JudgedRanking(const Qrels::mapped_type& judgments, std::span<const Retrieved> documents,
                             const EvalOptions& options)
    : relevance_level(options.relevance_level) {
    for (const auto& [document, grade] : judgments) {
        relevant += is_relevant(grade);
        nonrelevant += is_nonrelevant(grade);
        if (grade > 0) ideal_grades.push_back(grade);
    }
    std::ranges::sort(ideal_grades, std::greater());

    for (const Retrieved* document : in_rank_order(documents, options.depth)) {
        const auto judgment = judgments.find(document->id);
        const int grade = judgment == judgments.end() ? unpooled : judgment->second < 0 ? unjudged : judgment->second;
        if (grade < 0 && options.judged_only) continue;
        grades.push_back(grade);
        if (is_relevant(grade)) relevant_ranks.push_back(retrieved());
    }
}

double JudgedRanking::relevant_within(double rank) const {
    return static_cast<double>(std::ranges::upper_bound(relevant_ranks, rank) - relevant_ranks.begin());
}

}  // namespace mpindex
