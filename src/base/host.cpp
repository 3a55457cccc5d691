#include "base/host.hpp"

#include <linux/magic.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <fstream>

namespace mpindex {
namespace {

/// A line such as "VmRSS:  1024 kB" in a file of /proc, in bytes.
std::optional<std::uint64_t> proc_bytes(const char* file, std::string_view label) {
    std::ifstream in(file);
    for (std::string line; std::getline(in, line);) {
        if (line.starts_with(label)) return std::stoull(line.substr(label.size())) * 1024;
    }
    return std::nullopt;
}

/// The lowest limit of this process's cgroup and those above it, in either version of cgroups. `read` gives the limit
/// of one folder, and is told if that is of version 2.
std::uint64_t cgroup_limit(const std::string& controller, const auto& read) {
    std::uint64_t lowest = UINT64_MAX;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::size_t path = line.find(":/");
        if (path == std::string::npos) continue;
        const bool unified = line.starts_with("0::");
        const std::size_t names = line.find(':') + 1;
        if (!unified && !(',' + line.substr(names, path - names) + ',').contains(',' + controller + ',')) continue;
        const fs::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + controller;
        for (fs::path group = line.substr(path + 1); !group.empty(); group = group.parent_path()) {
            lowest = std::min(lowest, read(root / group, unified));
        }
    }
    return lowest;
}

std::uint64_t cgroup_memory() {
    return cgroup_limit("memory", [](const fs::path& folder, bool unified) {
        std::ifstream file((folder / (unified ? "memory.max" : "memory.limit_in_bytes")).string());
        std::uint64_t limit = 0;
        return file >> limit ? limit : UINT64_MAX;
    });
}

/// A quota is so much processor time in each period; without one it is "max" or -1.
std::uint64_t cgroup_cores() {
    return cgroup_limit("cpu", [](const fs::path& folder, bool unified) {
        std::int64_t quota = 0;
        std::int64_t period = 0;
        if (unified) {
            std::ifstream((folder / "cpu.max").string()) >> quota >> period;
        } else {
            std::ifstream((folder / "cpu.cfs_quota_us").string()) >> quota;
            std::ifstream((folder / "cpu.cfs_period_us").string()) >> period;
        }
        return quota > 0 && period > 0 ? static_cast<std::uint64_t>((quota + period - 1) / period) : UINT64_MAX;
    });
}

std::uint64_t limit_of(auto resource) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    return limit.rlim_cur;
}

std::uint64_t slurm_memory() {
    const std::uint64_t mebibytes = environment_number("SLURM_MEM_PER_NODE")
                                        .value_or(environment_number("SLURM_MEM_PER_CPU").value_or(0) *
                                                  environment_number("SLURM_CPUS_ON_NODE").value_or(1));
    return mebibytes > 0 ? mebibytes << 20 : UINT64_MAX;
}

}  // namespace

std::string host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::optional<std::uint64_t> environment_number(const char* name) {
    const char* const value = std::getenv(name);
    const std::string_view text = value != nullptr ? value : "";
    std::uint64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
    return number;
}

unsigned usable_cores() {
    // One set holds 1,024 cores, and a host may have more.
    std::array<cpu_set_t, 8> cores{};
    if (::sched_getaffinity(0, sizeof cores, cores.data()) != 0) return 1;
    return static_cast<unsigned>(std::min<std::uint64_t>(CPU_COUNT_S(sizeof cores, cores.data()), cgroup_cores()));
}

unsigned threads_worth(double worth) {
    return worth < 2 ? 1 : static_cast<unsigned>(std::min<double>(worth, usable_cores()));
}

std::uint64_t allowed_open_files() {
    return limit_of(RLIMIT_NOFILE);
}

std::uint64_t allowed_memory(std::uint64_t held) {
    const auto installed = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    const std::uint64_t limit = std::min(cgroup_memory(), slurm_memory());
    return std::min(limit - std::min(limit, held), proc_bytes("/proc/meminfo", "MemAvailable:").value_or(installed));
}

std::uint64_t allowed_process_memory(unsigned ranks) {
    // These limits count addresses, of which libraries, stacks and the allocator take many that never become memory.
    const auto left_by = [&](auto resource, std::string_view used, std::uint64_t for_threads) {
        const std::uint64_t taken = proc_bytes("/proc/self/status", used).value_or(0) + for_threads;
        return std::max(limit_of(resource), taken) - taken;
    };
    const std::uint64_t threads = std::uint64_t{3} * ranks;
    constexpr std::uint64_t stack_bytes = 8 << 20;
    constexpr std::uint64_t arena_bytes = 64 << 20;
    return std::min({limit_of(RLIMIT_RSS), left_by(RLIMIT_AS, "VmSize:", threads * (stack_bytes + arena_bytes)),
                     left_by(RLIMIT_DATA, "VmData:", threads * stack_bytes)});
}

bool is_ram_disk(const fs::path& folder) {
    struct statfs system{};
    return ::statfs(folder.c_str(), &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

ProcessUsage ProcessUsage::now() {
    return {proc_bytes("/proc/self/status", "VmRSS:").value_or(0),
            proc_bytes("/proc/self/status", "VmHWM:").value_or(0), static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

}  // namespace mpindex
