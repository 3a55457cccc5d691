#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string_view>

#include "mpindex/error.hpp"

namespace mpindex {

/// How far a long call has come.
struct Progress {
    // What a build or an addition has read. Other calls leave these four at 0.
    std::uint64_t bytes_done = 0;   ///< of the input on disk, by this run
    std::uint64_t bytes_total = 0;  ///< 0 if a pipe makes it unknown
    std::uint64_t text_bytes = 0;   ///< read so far, after decompression
    std::uint64_t documents = 0;

    double seconds = 0;  ///< since the call began

    std::string_view stage;   ///< such as "reading" or "compacting"; the text lasts as long as the program
    std::uint64_t done = 0;   ///< steps of this stage
    std::uint64_t total = 0;  ///< 0 if unknown
};

/// Follows a long call, and can end it early. A call that ends so has changed no index and left no output file.
struct Watch {
    /// Called on the master only, one call at a time, on any thread. What it throws reaches the caller as itself.
    std::function<void(const Progress&)> on_progress;

    /// A request to stop, from any thread of any rank, makes the call throw Cancelled soon.
    std::stop_token stop;
};

}  // namespace mpindex
