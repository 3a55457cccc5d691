#pragma once

// The task farm's calls, for values of any type that Boost.Serialization knows. A lone rank serialises nothing.

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

#include "comm/task_farm.hpp"

namespace mpindex::batch {

inline constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

template <class Value>
std::string serialized(const Value& value) {
    std::ostringstream bytes;
    boost::archive::binary_oarchive(bytes, archive_flags) << value;
    return std::move(bytes).str();
}

template <class Value>
Value deserialized(std::string bytes) {
    std::istringstream stream(std::move(bytes));
    Value value;
    boost::archive::binary_iarchive(stream, archive_flags) >> value;
    return value;
}

/// Runs `make` on the master alone, and returns its result everywhere.
template <class Make>
auto from_master(const Communicator& ranks, Make make) {
    if (ranks.size() == 1) return make();
    return deserialized<decltype(make())>(on_master(ranks, [&] { return serialized(make()); }));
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
        ranks, count, [&](std::uint64_t task) { return serialized(work(task)); },
        [&](std::uint64_t task, std::string bytes) {
            collect(task, deserialized<decltype(work(task))>(std::move(bytes)));
        });
}

}  // namespace mpindex::batch
