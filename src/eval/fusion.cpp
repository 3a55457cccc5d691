#include "mpindex/fusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "eval/judged_ranking.hpp"

namespace mpindex {

RunFuser::Sums& RunFuser::sums_of(const std::string& topic) {
    Sums& sums = topics_[topic];
    ++sums.runs;
    return sums;
}

void RunFuser::add_ranks(const Run& run, double constant) {
    if (!(constant >= 0 && std::isfinite(constant))) throw UsageError("the constant of a fusion must be 0 or more");
    ++runs_;
    for (const auto& [topic, documents] : run.topics) {
        Sums& sums = sums_of(topic);
        double rank = 0;
        for (const Retrieved* document : in_rank_order(documents)) sums.scores[document->id] += 1 / (constant + ++rank);
    }
}

void RunFuser::add_scores(const Run& run, double weight) {
    if (!(weight >= 0 && std::isfinite(weight))) throw UsageError("the weight of a run must be 0 or more");
    ++runs_;
    for (const auto& [topic, documents] : run.topics) {
        Sums& sums = sums_of(topic);
        if (documents.empty()) continue;
        const auto [lowest, highest] = std::ranges::minmax_element(documents, {}, &Retrieved::score);
        const double range = highest->score - lowest->score;
        if (!std::isfinite(range)) {
            throw Error(fmt::format("the scores of topic {} span no finite range, and cannot be scaled; fuse by rank",
                                    printable(topic)));
        }
        for (const Retrieved& document : documents) {
            sums.scores[document.id] += weight * (range > 0 ? (document.score - lowest->score) / range : 1);
        }
    }
}

std::size_t RunFuser::partial_topics() const {
    return std::ranges::count_if(topics_, [&](const auto& topic) { return topic.second.runs < runs_; });
}

Run RunFuser::fuse(std::size_t k) const {
    Run run{"fused"};
    for (const auto& [topic, sums] : topics_) {
        std::vector<Retrieved> all;
        for (const auto& [id, score] : sums.scores) all.push_back({id, score});
        std::vector<Retrieved>& best = run.topics[topic];
        for (const Retrieved* document : in_rank_order(all, k)) best.push_back(*document);
    }
    return run;
}

Fusion fuse_runs(std::size_t count, const std::function<Run(std::size_t)>& run_at, const FusionOptions& options) {
    const std::vector<double>& weights = options.weights;
    if (count < 2) throw UsageError("give two runs or more");
    if (options.k == 0) throw UsageError("-k must be at least 1");
    if (!weights.empty() && options.constant != RunFuser::usual_constant) {
        throw UsageError("give either --constant or --weights, not both");
    }
    if (!weights.empty() && weights.size() != count) {
        throw UsageError(fmt::format("--weights needs one number for each of the {} runs", count));
    }
    RunFuser fuser;
    for (std::size_t i = 0; i < count; ++i) {
        weights.empty() ? fuser.add_ranks(run_at(i), options.constant) : fuser.add_scores(run_at(i), weights[i]);
    }
    Fusion fusion{fuser.fuse(options.k)};
    if (const std::size_t partial = fuser.partial_topics(); partial > 0) {
        fusion.notices.push_back(
            fmt::format("topics that only some of the runs have: {}; each is fused from those", partial));
    }
    return fusion;
}

}  // namespace mpindex
