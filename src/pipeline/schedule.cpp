#include "pipeline/schedule.hpp"

#include <bit>

#include "index/format.hpp"

namespace mpindex {

std::uint64_t split_bytes_for(std::uint64_t slice_bytes) {
    return slice_bytes == 0 ? default_split_bytes : std::min(default_split_bytes, slice_bytes / 2);
}

std::uint64_t grain_bytes_for(std::uint64_t slice_bytes) {
    return slice_bytes == 0 ? default_grain_bytes : std::min(default_grain_bytes, slice_bytes / 16);
}

std::uint32_t ranges_for(std::uint64_t text_bytes) {
    constexpr std::uint64_t range_bytes = std::uint64_t{16} << 20;
    const std::uint64_t nearest = std::bit_floor(text_bytes / (range_bytes / 3 * 2));
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(nearest, 4, max_ranges));
}

Schedule plan_slices(std::span<const UnitSummary> units, std::uint64_t slice_bytes, std::uint32_t ranges) {
    std::uint64_t left = 0;
    for (const UnitSummary& unit : units) left += unit.text_bytes;
    const bool tapers = slice_bytes == 0;
    // A power of two, so that a small change in the input seldom moves every boundary.
    if (tapers)
        slice_bytes = std::clamp(std::bit_floor(left / 16), least_default_slice_bytes, 8 * least_default_slice_bytes);
    // Slices shrink near the end, so that their longest merges are over when the other ranks have parsed the rest.
    // Each slice costs every query some time, so only an input that can keep a thousand ranks busy gets the smallest.
    constexpr std::uint64_t huge_input_bytes = std::uint64_t{512} << 30;
    const std::uint64_t least = least_default_slice_bytes / (left < huge_input_bytes ? 1 : 2);
    const auto next_slice_bytes = [&] {
        constexpr std::uint64_t step = std::uint64_t{1} << 30;
        return tapers ? std::clamp(left / 24 / step * step, least, slice_bytes) : slice_bytes;
    };
    const auto is_cut = [&](const UnitSummary& unit) {
        return unit.kind == UnitKind::pipe || (unit.kind == UnitKind::stream && unit.text_bytes > slice_bytes);
    };
    constexpr std::uint64_t assumed_pipe_bytes = std::uint64_t{512} << 20;

    Schedule schedule{slice_bytes, {}};
    for (std::uint64_t next = 0; next < units.size();) {
        Part part{{next, 0}, 0, ranges, is_cut(units[next]), {}};
        std::uint64_t bytes = units[next].kind == UnitKind::pipe ? assumed_pipe_bytes : units[next].text_bytes;
        const std::uint64_t aim = next_slice_bytes();
        left -= units[next].text_bytes;
        for (++next; !part.is_cut_stream && next < units.size() && !is_cut(units[next]) && bytes < aim; ++next) {
            bytes += units[next].text_bytes;
            left -= units[next].text_bytes;
        }
        part.end_unit = next;
        if (ranges == 0) part.ranges = ranges_for(std::min(bytes, slice_bytes));
        schedule.parts.push_back(part);
    }
    return schedule;
}

}  // namespace mpindex
