#pragma once

#include <span>

#include "pipeline/messages.hpp"

namespace mpindex {

/// Consecutive units that make one slice, or one stream that its reader cuts into slices.
struct Part {
    Position begin;  ///< moves on as finished slices of an earlier run are kept
    std::uint64_t end_unit = 0;
    std::uint32_t ranges = 0;
    bool is_cut_stream = false;
    Numbering before;  ///< what its first file holds before it, if the part before is not parsed in this run

    [[nodiscard]] bool is_finished() const { return begin.unit == end_unit; }
};

struct Schedule {
    std::uint64_t slice_bytes = 0;
    std::vector<Part> parts;
};

/// Cuts the input into slices. Nothing here depends on the ranks. A zero takes the default.
[[nodiscard]] Schedule plan_slices(std::span<const UnitSummary> units, std::uint64_t slice_bytes, std::uint32_t ranges);

/// Small slices need small splits and grains.
[[nodiscard]] std::uint64_t split_bytes_for(std::uint64_t slice_bytes);
[[nodiscard]] std::uint64_t grain_bytes_for(std::uint64_t slice_bytes);

/// The term ranges of a slice with this much text.
[[nodiscard]] std::uint32_t ranges_for(std::uint64_t text_bytes);

inline constexpr std::uint64_t least_default_slice_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t default_split_bytes = std::uint64_t{32} << 20;

/// Units need not be held in memory as a stream's grains are, so their splits are larger while much input is left.
inline constexpr std::uint64_t largest_split_bytes = 2 * default_split_bytes;

}  // namespace mpindex
