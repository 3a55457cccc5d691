#pragma once

// Simple ways for all ranks to work together. Every rank makes the same call; an error on one is thrown on all.
// Make them inside `run_together`.

#include <climits>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "mpindex/launcher.hpp"

namespace mpindex {

/// Runs `report` on every rank and `decide` on the master, with the reports by rank. Returns the decision everywhere.
std::string consult(const Communicator& ranks, const std::function<std::string()>& report,
                    const std::function<std::string(const std::vector<std::string>&)>& decide);

/// Runs `decide` on the master alone, and returns its result everywhere.
std::string on_master(const Communicator& ranks, const std::function<std::string()>& decide);

/// Runs `work` once for each task below the master's `count`, on whichever rank is free, and gives the results to
/// `collect` on the master, in task order. A task should take a millisecond or more. Only the first
/// `most_ranks` get any.
void share_tasks(const Communicator& ranks, std::uint64_t count, const std::function<std::string(std::uint64_t)>& work,
                 const std::function<void(std::uint64_t, std::string)>& collect, int most_ranks = INT_MAX);

}  // namespace mpindex
