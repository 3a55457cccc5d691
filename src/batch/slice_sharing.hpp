#pragma once

// Sharing the reading of an index among ranks and threads. Every rank makes the same call, with its own Index.

#include <functional>
#include <span>
#include <vector>

#include "base/wire.hpp"
#include "batch/ordered_work.hpp"
#include "comm/task_farm.hpp"
#include "mpindex/index.hpp"

namespace mpindex::batch {

struct Workers {
    const Communicator& ranks;
    /// In each rank. With 0, a lone rank takes as many cores as the work is worth, and one of several takes one.
    unsigned threads = 0;
};

enum class Cut : bool { items, items_or_slices };

/// Says who reads which slices for which of some items, such as queries, and has them do it. Ranks take slices of their
/// own, unless the index is small and the items are many; threads take slices only if the items are few.
class Division {
public:
    /// Throws Error unless all ranks have opened the same commit.
    Division(const Index& index, const Workers& workers, std::size_t items, Cut cut = Cut::items_or_slices);

    [[nodiscard]] const Communicator& ranks() const { return ranks_; }
    [[nodiscard]] unsigned threads() const { return threads_; }

    /// False if each item is given all slices at once. It is the same on all ranks.
    [[nodiscard]] bool cuts_slices() const { return shares_ > 1 || pieces_.size() > 1; }

    /// Calls `work(item, SliceRange)` for `count` items, on any thread of any rank, for ranges that cover each slice
    /// once. Then, on the master and item after item, calls `collect(item, std::vector<Part>)` with the results in the
    /// order of the slices.
    template <class Work, class Collect>
    void run(std::size_t count, Work work, Collect collect) const {
        using Parts = std::vector<std::invoke_result_t<Work, std::size_t, SliceRange>>;
        const auto run_here = [&](Items items, auto take) {
            Parts parts;
            work_in_order(items.count * pieces_.size(), threads_, [&](std::size_t task) -> Conclusion {
                const std::size_t item = items.first + task / pieces_.size() * items.step;
                return [&, item, part = work(item, pieces_[task % pieces_.size()])]() mutable {
                    parts.push_back(std::move(part));
                    if (parts.size() == pieces_.size()) take(item, std::exchange(parts, {}));
                };
            });
        };
        if (ranks_.size() == 1) return run_here({0, count}, std::ref(collect));

        const auto report = [&](Items items) {
            std::vector<Parts> by_item;
            run_here(items, [&](std::size_t, Parts parts) { by_item.push_back(std::move(parts)); });
            return to_wire(by_item);
        };
        among_ranks(count, report, [&](Items items, std::span<const Report> reports) {
            std::vector<Parts> by_item(items.count);
            for (const Report& each : reports) {
                for (std::size_t place = each.items.first - items.first;
                     Parts& parts : from_wire<std::vector<Parts>>(std::string(each.bytes))) {
                    std::ranges::move(parts, std::back_inserter(by_item[place]));
                    place += each.items.step;
                }
            }
            for (std::size_t i = 0; i < items.count; ++i) collect(items.first + i, std::move(by_item[i]));
        });
    }

private:
    struct Items {
        std::size_t first = 0;
        std::size_t count = 0;
        std::size_t step = 1;
    };
    struct Report {
        Items items;
        std::string_view bytes;
    };
    using MakeReport = std::function<std::string(Items)>;
    /// Gets consecutive items, and all reports on them in the order of the slices.
    using TakeReports = std::function<void(Items, std::span<const Report>)>;

    void among_ranks(std::size_t count, const MakeReport& report, const TakeReports& take) const;
    [[nodiscard]] Items items_of(std::size_t rank, Items round) const;

    const Communicator& ranks_;
    std::size_t shares_;  // of the slices; rank r reads share r modulo this
    unsigned threads_;
    std::vector<SliceRange> pieces_;  // of this rank's share
};

/// As Division::run.
template <class Work, class Collect>
void share_by_slice(const Index& index, const Workers& workers, std::size_t items, Work work, Collect collect) {
    Division(index, workers, items).run(items, std::move(work), std::move(collect));
}

/// Calls `produce` for each slice, on any thread of the one rank that reads it, and gives what that emits to `consume`
/// on the master, in order. Memory is bounded if the pieces are; about 64 KB suits.
void stream_slices(const Index& index, const Workers& workers,
                   const std::function<void(SliceRange, const Emit&)>& produce,
                   const std::function<void(std::string_view)>& consume);

}  // namespace mpindex::batch
