#pragma once

// The entry point of the benchmark programs.

#include <fmt/core.h>

#include <string>
#include <vector>

#include "mpindex/launcher.hpp"

namespace mpindex::bench {

using Arguments = std::vector<std::string>;
using Program = void (*)(const Arguments& arguments, const Communicator& ranks);

/// Runs `program` on all ranks, or alone where no launcher started it, and returns its exit status.
inline int run_main(int count, char** words, Program program) {
    const Launcher launcher;
    try {
        run_together(launcher.ranks(), [&] { program({words + 1, words + count}, launcher.ranks()); });
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}

}  // namespace mpindex::bench
