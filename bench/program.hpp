#pragma once

// The entry point of the benchmark programs.

#include <fmt/core.h>

#include "comm/launcher.hpp"
#include "comm/task_farm.hpp"
#include "mpindex/error.hpp"

namespace mpindex::bench {

using Arguments = std::vector<std::string>;
using Program = void (*)(const Arguments& arguments, const Communicator& ranks);

/// Runs `program` on all ranks, or alone where no launcher started it, and returns its exit status.
inline int run_main(int count, char** words, Program program) {
    const World world(Launch::from_environment());
    try {
        run_together(world.ranks(), [&] { program({words + 1, words + count}, world.ranks()); });
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}

}  // namespace mpindex::bench
