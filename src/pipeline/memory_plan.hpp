#pragma once

#include <cstdint>
#include <string>

namespace mpindex {

/// How a rank divides its memory budget.
class MemoryPlan {
public:
    MemoryPlan() = default;

    /// `requested` is the option, or 0 for a share of what this host allows. Throws Error if that is too small to work.
    MemoryPlan(std::uint64_t requested, std::uint32_t ranks_on_host);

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

    /// Names the option that would make a share of `share` bytes one of `needed` bytes.
    [[nodiscard]] std::string advice(std::uint64_t share, std::uint64_t needed) const;

    /// Whether the process has grown enough that it should let go of the pages of mapped files.
    [[nodiscard]] bool is_tight() const;

    /// Whether a merge fits beside all that the process holds now, and the runs and messages that may still arrive.
    [[nodiscard]] bool has_room_to_merge() const;

private:
    std::uint64_t budget_ = 0;
    std::uint64_t usable_ = 0;
};

}  // namespace mpindex
