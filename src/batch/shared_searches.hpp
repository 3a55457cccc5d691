#pragma once

#include <functional>
#include <span>

#include "batch/slice_sharing.hpp"
#include "batch/topic_search.hpp"

namespace mpindex::batch {

/// Gives a topic's hits, or throws why it has none. Call it once.
using Finder = std::function<BestHits()>;

/// Makes the searches of some topics on all ranks, slice by slice. On the master, it then calls `finish` with the
/// number of the first topic and a Finder for each, a few thousand at a time.
void search_by_slice(const Index& index, const Division& division, std::span<const TopicTask> tasks,
                     const TopicOptions& options,
                     const std::function<void(std::size_t, std::span<const Finder>)>& finish);

/// All the steps of a topic, on the calling thread.
[[nodiscard]] BestHits search_alone(const Index& index, const TopicTask& task, const TopicOptions& options);

/// Calls `answer(number, Finder)` for each task on any thread of any rank, and `collect(number, answer)` on the master,
/// in order. Every rank has the same tasks.
template <class Answer, class Collect>
void share_searches(const Index& index, std::span<const TopicTask> tasks, const TopicOptions& options,
                    const Communicator& ranks, Answer answer, Collect collect) {
    const bool rescores = !tasks.empty() && tasks[0].has_candidates;
    const Division division(index, {ranks, options.threads}, tasks.size(),
                            rescores ? Cut::items : Cut::items_or_slices);
    if (!division.cuts_slices()) {
        const auto work = [&](std::size_t number, SliceRange) {
            return answer(number, [&] { return search_alone(index, tasks[number], options); });
        };
        return division.run(tasks.size(), work,
                            [&](std::size_t number, auto one) { collect(number, std::move(one[0])); });
    }
    search_by_slice(index, division, tasks, options, [&](std::size_t first, std::span<const Finder> finders) {
        work_in_order(finders.size(), division.threads(), [&](std::size_t i) -> Conclusion {
            return [&, i, made = answer(first + i, finders[i])]() mutable { collect(first + i, std::move(made)); };
        });
    });
}

}  // namespace mpindex::batch
