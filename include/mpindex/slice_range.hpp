#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace mpindex {

/// Consecutive slices of an index, counted from 0. Those that the index lacks are ignored.
struct SliceRange {
    std::size_t first = 0;
    std::size_t end = SIZE_MAX;

    bool operator==(const SliceRange&) const = default;
};

inline constexpr SliceRange no_slices{0, 0};

[[nodiscard]] constexpr SliceRange common_slices(SliceRange one, SliceRange other) {
    return {std::max(one.first, other.first), std::min(one.end, other.end)};
}

/// Of a term's postings in the live documents of some slices.
struct ListCounts {
    std::uint64_t documents = 0;
    std::uint64_t occurrences = 0;
};

}  // namespace mpindex
