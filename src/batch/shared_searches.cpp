#include "batch/shared_searches.hpp"

#include <algorithm>
#include <optional>

#include "base/meter.hpp"
#include "batch/sharing.hpp"
#include "mpindex/scoring.hpp"

namespace mpindex::batch {
namespace {

/// The next search of a topic. Each rank makes the rest of the query from the topic itself.
struct SearchStep {
    std::size_t task = 0;
    std::size_t depth = 0;
    std::vector<Expansion> expansion;  ///< none or one
};

struct PartHits {
    std::vector<Hit> hits;
    bool has_failed = false;
};

MPINDEX_SERIALIZE(SearchStep, task, depth, expansion)
MPINDEX_SERIALIZE(PartHits, hits, has_failed)

/// Takes some topics through their steps together. Only the master knows how far each has come.
class SliceSearches {
public:
    SliceSearches(const Index& index, const Division& division, std::span<const TopicTask> tasks,
                  const TopicOptions& options)
        : index_(index), division_(division), tasks_(tasks), options_(options), meter_(options.watch) {}

    /// Runs `finish` on the master, before the other ranks return.
    void run(const std::function<void(std::span<const Finder>)>& finish) {
        const auto next_steps = [&] {
            while (searches_.size() < tasks_.size())
                searches_.emplace_back(std::in_place, index_, tasks_[searches_.size()], options_);
            std::vector<SearchStep> steps = pending_steps();
            if (steps.empty()) finish(finders());
            return steps;
        };
        while (!(steps_ = from_master(division_.ranks(), next_steps)).empty()) score(sum_statistics());
    }

private:
    [[nodiscard]] std::vector<SearchStep> pending_steps() const {
        std::vector<SearchStep> steps;
        for (std::size_t task = 0; task < tasks_.size(); ++task) {
            const std::optional<TopicSearch>& search = searches_[task];
            if (!search || search->is_done()) continue;
            SearchStep& step = steps.emplace_back(task, search->depth());
            if (const std::optional<Expansion>& expansion = search->query().expansion) step.expansion = {*expansion};
        }
        return steps;
    }

    /// A topic that failed is searched again by itself, so that it fails as it would in one thread.
    [[nodiscard]] std::vector<Finder> finders() {
        std::vector<Finder> all;
        for (std::size_t task = 0; task < tasks_.size(); ++task) {
            all.emplace_back([this, task]() -> BestHits {
                std::optional<TopicSearch>& search = searches_[task];
                if (!search) return search_alone(index_, tasks_[task], options_);
                return {search->query(), std::move(*search).hits()};
            });
        }
        return all;
    }

    [[nodiscard]] Query query_in(const SearchStep& step) const {
        meter_.check();
        Query query = query_of(tasks_[step.task].topic, index_.settings(), options_.syntax, options_.pretokenized);
        if (!step.expansion.empty()) query.expansion = step.expansion[0];
        return query;
    }

    [[nodiscard]] std::vector<QueryStatistics> sum_statistics() const {
        const auto gather = [&](std::size_t step, SliceRange slices) {
            const Scope scope = options_.search.scope.with_slices(slices);
            return unless_refused([&] { return index_.statistics(query_in(steps_[step]), scope); })
                .value_or(QueryStatistics());
        };
        std::vector<QueryStatistics> sums(steps_.size());
        division_.run(steps_.size(), gather, [&](std::size_t step, const std::vector<QueryStatistics>& parts) {
            for (const QueryStatistics& part : parts) add_statistics(sums[step], part);
        });
        return from_master(division_.ranks(), [&] { return std::move(sums); });
    }

    void score(const std::vector<QueryStatistics>& statistics) {
        const auto find = [&](std::size_t step, SliceRange slices) {
            SearchOptions search = options_.search;
            search.k = steps_[step].depth;
            search.scope.slices = common_slices(search.scope.slices, slices);
            search.statistics = &statistics[step];
            auto hits = unless_refused([&] { return index_.search(query_in(steps_[step]), search); });
            return hits ? PartHits{std::move(*hits)} : PartHits{.has_failed = true};
        };
        division_.run(steps_.size(), find, [&](std::size_t step, std::vector<PartHits> parts) {
            std::optional<TopicSearch>& search = searches_[steps_[step].task];
            if (!search || std::ranges::any_of(parts, &PartHits::has_failed)) return search.reset();
            std::vector<Hit> best;
            for (PartHits& part : parts) {
                const auto added =
                    best.insert(best.end(), std::move_iterator(part.hits.begin()), std::move_iterator(part.hits.end()));
                std::ranges::inplace_merge(best, added, ranks_before);
                best.resize(std::min(best.size(), steps_[step].depth));
            }
            search->take(std::move(best));
        });
    }

    const Index& index_;
    const Division& division_;
    std::span<const TopicTask> tasks_;
    const TopicOptions& options_;
    Meter meter_;
    std::vector<std::optional<TopicSearch>> searches_;  // without one, the topic has failed
    std::vector<SearchStep> steps_;
};

}  // namespace

BestHits search_alone(const Index& index, const TopicTask& task, const TopicOptions& options) {
    TopicSearch search(index, task, options);
    while (!search.is_done()) search.take(search.find());
    return {search.query(), std::move(search).hits()};
}

void search_by_slice(const Index& index, const Division& division, std::span<const TopicTask> tasks,
                     const TopicOptions& options,
                     const std::function<void(std::size_t, std::span<const Finder>)>& finish) {
    constexpr std::size_t most_held_hits = 500'000;
    const std::size_t together = std::clamp<std::size_t>(most_held_hits / std::max(options.search.k, 1UZ), 1, 4096);
    for (std::size_t first = 0; first < tasks.size(); first += together) {
        SliceSearches(index, division, tasks.subspan(first, std::min(together, tasks.size() - first)), options)
            .run([&](std::span<const Finder> finders) { finish(first, finders); });
    }
}

}  // namespace mpindex::batch
