#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/file.hpp"

namespace mpindex {

[[nodiscard]] std::string host_name();

/// The whole number that an environment variable starts with.
[[nodiscard]] std::optional<std::uint64_t> environment_number(const char* name);

/// The cores that this process may run on, or that its cgroup gives it time for.
[[nodiscard]] unsigned usable_cores();

/// The threads to start for work that is worth so many: at least one, and at most the usable cores.
[[nodiscard]] unsigned threads_worth(double worth);

/// How many files this process may have open.
[[nodiscard]] std::uint64_t allowed_open_files();

/// The memory that the cgroup, the scheduler and the host allow the job's processes here, all together, beside the
/// `held` bytes that they use for other ends.
[[nodiscard]] std::uint64_t allowed_memory(std::uint64_t held = 0);

/// The memory that `ulimit` leaves this process by itself, once it has started the threads of so many ranks.
[[nodiscard]] std::uint64_t allowed_process_memory(unsigned ranks);

[[nodiscard]] bool is_ram_disk(const fs::path& folder);

/// What this process has used so far.
struct ProcessUsage {
    std::uint64_t memory = 0;
    std::uint64_t peak_memory = 0;
    double cpu_seconds = 0;

    [[nodiscard]] static ProcessUsage now();
};

}  // namespace mpindex
