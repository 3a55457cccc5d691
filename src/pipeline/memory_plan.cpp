#include "pipeline/memory_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/host.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// For code, tables and MPI's buffers that have not been touched yet.
constexpr std::uint64_t reserve_bytes = 12 * mebibyte;
constexpr std::uint64_t least_usable_bytes = 48 * mebibyte;

/// Rounded well up, since a process never starts at quite the same size twice.
std::string memory_option(std::uint64_t bytes) {
    return fmt::format("--memory {}M", (bytes / mebibyte + 10) / 8 * 8);
}

}  // namespace

MemoryPlan::MemoryPlan(std::uint64_t requested, std::uint32_t ranks_on_host) {
    const std::uint64_t fixed = ProcessUsage::now().memory + reserve_bytes;
    const std::uint64_t least = fixed + least_usable_bytes;
    // The rest of the allowance is for the launcher and for the page cache, which a cgroup counts too.
    const std::uint64_t allowed = std::min(allowed_memory() / ranks_on_host, allowed_process_memory());
    budget_ = requested > 0 ? requested : std::max(least, allowed / 5 * 3);
    if (budget_ < least) {
        throw Error(fmt::format("--memory {}M is too small to work; give at least {}", budget_ / mebibyte,
                                memory_option(least)));
    }
    usable_ = budget_ - fixed;
}

std::string MemoryPlan::advice(std::uint64_t share, std::uint64_t needed) const {
    const double usable = static_cast<double>(usable_) * static_cast<double>(needed) / static_cast<double>(share);
    return "run again with " + memory_option(budget_ - usable_ + static_cast<std::uint64_t>(usable));
}

bool MemoryPlan::has_room_to_merge() const {
    return ProcessUsage::now().memory + reserve_bytes + work() + runs() + grains() + 2 * messages() <= budget_;
}

bool MemoryPlan::is_tight() const {
    return ProcessUsage::now().memory > budget_ - usable_ / 2;
}

}  // namespace mpindex
