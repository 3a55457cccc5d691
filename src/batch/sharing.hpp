#pragma once

// The task farm's calls, for values of any type that Boost.Serialization knows. A lone rank serialises nothing.

#include <boost/serialization/utility.hpp>

#include "base/wire.hpp"
#include "comm/task_farm.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {

template <class Archive>
void serialize(Archive& archive, Topic& topic, unsigned /*version*/) {
    auto& [id, text, vector] = topic;
    bool has_vector = vector.has_value();
    archive & id & text & has_vector;
    if (has_vector) archive&(vector ? *vector : vector.emplace());
}

}  // namespace mpindex

namespace mpindex::batch {

/// Runs `make` on the master alone, and returns its result everywhere.
template <class Make>
auto from_master(const Communicator& ranks, Make make) {
    if (ranks.size() == 1) return make();
    return from_wire<decltype(make())>(on_master(ranks, [&] { return to_wire(make()); }));
}

/// Calls `collect(task, work(task))` for each task below `count`: `work` on any rank, `collect` on the master, in
/// order.
template <class Work, class Collect>
void share(const Communicator& ranks, std::uint64_t count, Work work, Collect collect) {
    if (ranks.size() == 1) {
        for (std::uint64_t task = 0; task < count; ++task) collect(task, work(task));
        return;
    }
    share_tasks(
        ranks, count, [&](std::uint64_t task) { return to_wire(work(task)); },
        [&](std::uint64_t task, std::string bytes) {
            collect(task, from_wire<decltype(work(task))>(std::move(bytes)));
        });
}

}  // namespace mpindex::batch
