#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/file.hpp"

namespace mpindex {

[[nodiscard]] std::string host_name();

/// The whole number that an environment variable starts with.
[[nodiscard]] std::optional<std::uint64_t> environment_number(const char* name);

/// The cores that this process may run on.
[[nodiscard]] unsigned usable_cores();

/// The memory that the cgroup, the scheduler and the host allow the job's processes here, all together.
[[nodiscard]] std::uint64_t allowed_memory();

/// The memory that `ulimit` leaves this process by itself.
[[nodiscard]] std::uint64_t allowed_process_memory();

[[nodiscard]] bool is_ram_disk(const fs::path& folder);

/// What this process has used so far.
struct ProcessUsage {
    std::uint64_t memory = 0;
    std::uint64_t peak_memory = 0;
    double cpu_seconds = 0;

    [[nodiscard]] static ProcessUsage now();
};

}  // namespace mpindex
