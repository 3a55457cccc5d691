#pragma once

#include "update/duplicates.hpp"

namespace mpindex {

/// Consecutive slices of a manifest that are to become one.
struct SliceGroup {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
};

/// Groups that leave no deleted document, no skip that names one, and no neighbours that would fit in one slice. It
/// reads the slices.
[[nodiscard]] std::vector<SliceGroup> plan_purge(const Job& job);

/// The last slices, if they have piled up. Sizes thus fall geometrically, and a document is rewritten a logarithmic
/// number of times.
[[nodiscard]] std::vector<SliceGroup> plan_tail_merge(const Manifest& manifest, std::uint64_t slice_size);

/// Rewrites the master's `groups` and each slice with `losers`, on all ranks, and puts the results in the master's
/// manifest. Deleted documents vanish; losers become skipped records.
void compact_slices(Job& job, std::vector<SliceGroup> groups, const SliceBitmaps& losers);

}  // namespace mpindex
