#pragma once

#include <cstdint>
#include <string>

namespace mpindex {

/// What a process may use.
struct MemoryRequest {
    std::uint64_t bytes = 0;       ///< the option, or 0 for a share of what this host allows
    std::uint64_t host_bytes = 0;  ///< what the calling program held before the call, which does not count
    std::uint32_t processes_on_host = 1;
};

/// How a process divides its memory budget, among its ranks and within each.
class MemoryPlan {
public:
    MemoryPlan() = default;

    /// Throws Error if the budget is too small for so many threads to work.
    MemoryPlan(const MemoryRequest& request, unsigned threads);

    /// How many threads can work, from 1 to `most`.
    [[nodiscard]] static unsigned threads_that_fit(const MemoryRequest& request, unsigned most);

    /// Of all the threads together.
    [[nodiscard]] std::uint64_t budget() const { return budget_; }

    /// For inverting a split, or for a merge: a rank does one at a time.
    [[nodiscard]] std::uint64_t work() const { return usable_ / 2; }
    /// For a record or a decompression window.
    [[nodiscard]] std::uint64_t input() const { return usable_ / 5; }
    /// For the grains of a stream that wait to be parsed.
    [[nodiscard]] std::uint64_t grains() const { return usable_ / 10; }
    /// For runs that wait for their merge.
    [[nodiscard]] std::uint64_t runs() const { return usable_ / 10; }
    /// For messages that are leaving, and as much for those arriving.
    [[nodiscard]] std::uint64_t messages() const { return usable_ / 32; }

    /// Names the option that would make a share of `share` bytes one of `needed` bytes, with so many `threads`.
    [[nodiscard]] std::string memory_for(std::uint64_t share, std::uint64_t needed, unsigned threads) const;

    /// How many threads the budget would give such a share; perhaps none.
    [[nodiscard]] unsigned threads_for(std::uint64_t share, std::uint64_t needed) const;

    /// Whether the process has grown enough that it should let go of the pages of mapped files.
    [[nodiscard]] bool is_tight() const;

    /// Whether a merge fits beside all that the process holds now, and all that may still join it.
    [[nodiscard]] bool has_room_to_merge() const;

    /// The part of the process's `bytes` that counts against the budget.
    [[nodiscard]] std::uint64_t counted(std::uint64_t bytes) const;

private:
    /// Leaves `usable_` at 0 if the budget is too small.
    MemoryPlan(const MemoryRequest& request, unsigned threads, std::uint64_t resident);

    [[nodiscard]] std::uint64_t budget_for(std::uint64_t usable, unsigned threads) const;
    [[nodiscard]] std::uint64_t usable_for(std::uint64_t share, std::uint64_t needed) const;

    std::uint64_t host_bytes_ = 0;
    std::uint64_t fixed_ = 0;  // what the process holds for the job before its threads begin
    std::uint64_t budget_ = 0;
    std::uint64_t usable_ = 0;  // by each thread
    unsigned threads_ = 1;
};

}  // namespace mpindex
