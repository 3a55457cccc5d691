#pragma once

#include <set>

#include "pipeline/inverter.hpp"

namespace mpindex {

/// What has arrived for a rank's working thread. Touch it only inside Exchange::update or Exchange::wait_until.
struct Mailbox {
    struct GrainMail {
        ForwardedGrain label;
        Bytes bytes;
    };

    std::deque<SplitNumbered> numbered;
    std::deque<MergeTask> merges;
    std::optional<ParseUnits> units;
    std::optional<ReadStream> stream;
    std::map<Position, GrainMail> grains;  ///< of one split, forwarded by the reader of a stream
    std::deque<LendRank> helpers;
    std::set<std::uint64_t> ended_streams;  ///< that this rank has read
    bool all_done = false;
};

/// Removes the first item, if there is one.
template <class T>
std::optional<T> take_first(std::deque<T>& items) {
    if (items.empty()) return std::nullopt;
    std::optional<T> first = std::move(items.front());
    items.pop_front();
    return first;
}

}  // namespace mpindex
