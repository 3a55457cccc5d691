#pragma once

#include <functional>

#include "index/build_log.hpp"

namespace mpindex::test {

/// What a rank is doing at a fraction of the build's time.
using Script = std::function<Activity(std::size_t rank, double when)>;

/// A build of 100 steps of one second, in which each rank had a core, enough memory and its share of the work.
[[nodiscard]] BuildLog scripted_log(std::size_t ranks, const Script& script);

/// A build of uneven ranks, 32 to a host, with a slow host and a late merge.
[[nodiscard]] BuildLog cluster_log(std::size_t ranks);

}  // namespace mpindex::test
