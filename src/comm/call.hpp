#pragma once

// One call of the library, on the ranks of a launcher or else on threads.

#include "comm/relay.hpp"
#include "mpindex/communicator.hpp"

namespace mpindex {

/// Throws UsageError unless `ranks` can take this value of --threads.
void check_threads(const Communicator& ranks, unsigned threads);

/// Runs `job` on every rank, with the master's callbacks on this thread. If the process is alone, `job` begins on one
/// rank, which may call `start_threads`.
void run_call(const Communicator& ranks, const Watch& watch, const std::function<void(const Communicator&)>& job);

/// Of the call that `ranks` are in.
[[nodiscard]] Relay& relay_of(const Communicator& ranks);

[[nodiscard]] bool can_start_threads(const Communicator& ranks);

/// Makes `ranks` the master of `count` ranks, or of as many as the system allows. The others begin the job from its
/// start, so this comes before any work that ranks do together.
void start_threads(const Communicator& ranks, unsigned count);

/// Whether this rank's result is that of the call: of threads, only the master's is.
[[nodiscard]] bool returns_to_caller(const Communicator& ranks);

/// How many ranks are threads of this process.
[[nodiscard]] unsigned threads_of(const Communicator& ranks);

}  // namespace mpindex
