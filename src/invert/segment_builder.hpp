#pragma once

#include <functional>
#include <vector>

#include "index/manifest.hpp"
#include "invert/parcel.hpp"

namespace mpindex {

struct MergeResources {
    std::uint64_t memory_bytes = 0;
    fs::path scratch;
    std::function<void()> checkpoint = [] {};  ///< called every few milliseconds; it may throw to stop the merge
};

/// Merges the parcels of one range of one slice, given in document order, into a segment. Makes as many passes as the
/// memory needs. `file` is empty, and is the caller's to sync.
[[nodiscard]] SegmentInfo build_segment(File& file, std::vector<PlacedParcel> parcels, const IndexSettings& settings,
                                        const MergeResources& resources);

}  // namespace mpindex
