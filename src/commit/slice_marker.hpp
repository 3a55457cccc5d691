#pragma once

#include "index/manifest.hpp"

namespace mpindex {

inline constexpr const char* marker_extension = ".finished";

/// A slice whose files are durable in an index's folder, and where a later run would go on reading after it.
struct SliceMarker {
    SliceInfo info;
    std::uint64_t units = 0;    ///< of input that it finishes
    std::uint64_t grains = 0;   ///< of the next unit, up to its end
    std::uint64_t records = 0;  ///< in its last file, up to its end
    std::uint64_t lines = 0;
};

/// By the fingerprint of each slice's input and options.
using SliceMarkers = std::map<std::uint64_t, SliceMarker>;

[[nodiscard]] std::string marker_name(std::uint64_t fingerprint);

/// Leaves out those that are damaged.
[[nodiscard]] SliceMarkers read_markers(const fs::path& index);

[[nodiscard]] std::vector<SliceInfo> marked_slices(const fs::path& index);

void write_marker(const fs::path& index, std::uint64_t fingerprint, const SliceMarker& marker);

}  // namespace mpindex
