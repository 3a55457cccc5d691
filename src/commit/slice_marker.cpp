#include "commit/slice_marker.hpp"

#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <sstream>

#include "base/hash.hpp"

namespace mpindex {

std::string marker_name(std::uint64_t fingerprint) {
    return fmt::format("{:016x}{}", fingerprint, marker_extension);
}

// A marker is a checksum, a line of numbers and a manifest of the one slice.
void write_marker(const fs::path& index, std::uint64_t fingerprint, const SliceMarker& marker) {
    Manifest manifest;
    manifest.slices = {marker.info};
    const std::string text = fmt::format("\n{} {} {} {} {}\n{}", fingerprint, marker.units, marker.grains,
                                         marker.records, marker.lines, to_text(manifest));
    replace_file(index / resume_name / marker_name(fingerprint), std::to_string(hash_bytes(text)) + text);
}

SliceMarkers read_markers(const fs::path& index) {
    SliceMarkers markers;
    if (!fs::is_directory(index / resume_name)) return markers;
    for (const fs::path& file : fs::directory_iterator(index / resume_name)) {
        if (file.extension() != marker_extension) continue;
        const std::string text = read_file(file);
        const std::size_t first_line = text.find('\n');
        if (first_line == std::string::npos ||
            text.substr(0, first_line) != std::to_string(hash_bytes(text.substr(first_line))))
            continue;
        std::uint64_t fingerprint = 0;
        SliceMarker marker{parse_manifest(text.substr(text.find('{')), file).slices.at(0)};
        std::istringstream(text.substr(first_line)) >> fingerprint >> marker.units >> marker.grains >> marker.records >>
            marker.lines;
        markers.emplace(fingerprint, std::move(marker));
    }
    return markers;
}

std::vector<SliceInfo> marked_slices(const fs::path& index) {
    std::vector<SliceInfo> slices;
    for (const auto& [fingerprint, slice] : read_markers(index)) slices.push_back(slice.info);
    return slices;
}

}  // namespace mpindex
