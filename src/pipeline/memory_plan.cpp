#include "pipeline/memory_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/host.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// For code, tables, stacks and MPI's buffers that have not been touched yet.
constexpr std::uint64_t reserve_bytes = 12 * mebibyte;
constexpr std::uint64_t least_usable_bytes = 48 * mebibyte;

/// Rounded well up, since a process never starts at quite the same size twice.
std::string memory_option(std::uint64_t bytes) {
    return fmt::format("--memory {}M", (bytes / mebibyte + 10) / 8 * 8);
}

std::uint64_t default_budget(const MemoryRequest& request, unsigned threads) {
    const std::uint64_t of_host = allowed_memory(request.host_bytes * request.processes_on_host);
    // The rest of the allowance is for the launcher and for the page cache, which a cgroup counts too.
    return std::min(of_host / request.processes_on_host, allowed_process_memory(threads)) / 5 * 3;
}

}  // namespace

MemoryPlan::MemoryPlan(const MemoryRequest& request, unsigned threads, std::uint64_t resident)
    : host_bytes_(std::min(request.host_bytes, resident)),
      fixed_(resident - host_bytes_),
      budget_(request.bytes > 0 ? request.bytes : default_budget(request, threads)),
      threads_(threads) {
    // More than any plan takes is the work of the calling program's other threads.
    if (request.host_bytes > 0 && fixed_ > budget_ / 4) {
        fixed_ = budget_ / 4;
        host_bytes_ = resident - fixed_;
    }
    if (budget_ >= budget_for(least_usable_bytes, threads)) usable_ = (budget_ - budget_for(0, threads)) / threads;
}

MemoryPlan::MemoryPlan(const MemoryRequest& request, unsigned threads)
    : MemoryPlan(request, threads, ProcessUsage::now().memory) {
    if (usable_ > 0) return;
    const std::uint64_t least = budget_for(least_usable_bytes, threads);
    if (request.bytes > 0) {
        throw Error(fmt::format("--memory {}M is too small to work{}; give at least {}", budget_ / mebibyte,
                                threads > 1 ? fmt::format(" with --threads {}", threads) : "", memory_option(least)));
    }
    budget_ = least;
    usable_ = least_usable_bytes;
}

unsigned MemoryPlan::threads_that_fit(const MemoryRequest& request, unsigned most) {
    if (most == 1) return 1;
    const std::uint64_t resident = ProcessUsage::now().memory;
    const auto fits = [&](unsigned threads) { return MemoryPlan(request, threads, resident).usable_ > 0; };
    if (fits(most)) return most;
    return *std::ranges::partition_point(std::views::iota(2U, most + 1), fits) - 1;
}

std::uint64_t MemoryPlan::budget_for(std::uint64_t usable, unsigned threads) const {
    return fixed_ + threads * (reserve_bytes + usable);
}

std::uint64_t MemoryPlan::usable_for(std::uint64_t share, std::uint64_t needed) const {
    return static_cast<std::uint64_t>(static_cast<double>(usable_) * static_cast<double>(needed) /
                                      static_cast<double>(share));
}

std::string MemoryPlan::memory_for(std::uint64_t share, std::uint64_t needed, unsigned threads) const {
    return memory_option(budget_for(usable_for(share, needed), threads));
}

unsigned MemoryPlan::threads_for(std::uint64_t share, std::uint64_t needed) const {
    // With a margin, since a process never starts at quite the same size twice.
    return static_cast<unsigned>((budget_ - fixed_) / (reserve_bytes + usable_for(share, needed) + 4 * mebibyte));
}

std::uint64_t MemoryPlan::counted(std::uint64_t bytes) const {
    return bytes - std::min(bytes, host_bytes_);
}

bool MemoryPlan::has_room_to_merge() const {
    const std::uint64_t each = reserve_bytes + work() + runs() + grains() + 2 * messages();
    return counted(ProcessUsage::now().memory) + threads_ * each + (threads_ - 1) * input() <= budget_;
}

bool MemoryPlan::is_tight() const {
    return counted(ProcessUsage::now().memory) > budget_ - threads_ * usable_ / 2;
}

}  // namespace mpindex
