#include "index/manifest.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/filesystem/operations.hpp>

#include "base/buffer.hpp"
#include "base/hash.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

std::string SliceInfo::name() const {
    std::string checksums;
    for (const SegmentInfo& segment : segments) checksums += bytes_of(segment.checksum);
    return fmt::format("slice-{:016x}", hash_bytes(checksums));
}

std::string SliceInfo::deletions_name() const {
    return fmt::format("deleted-{:016x}", deletions_checksum);
}

std::uint64_t SliceInfo::bytes() const {
    std::uint64_t total = deleted > 0 ? (counts.documents + 7) / 8 : 0;
    for (const SegmentInfo& segment : segments) total += segment.bytes;
    return total;
}

std::string segment_name(std::uint32_t range) {
    return fmt::format("segment-{:03}", range);
}

Counts Manifest::totals() const {
    Counts total;
    for (const SliceInfo& slice : slices) total += slice.counts;
    return total;
}

std::vector<std::pair<const SliceInfo*, std::uint32_t>> Manifest::segments() const {
    std::vector<std::pair<const SliceInfo*, std::uint32_t>> all;
    for (const SliceInfo& slice : slices) {
        for (std::uint32_t range = 0; range < slice.segments.size(); ++range) all.emplace_back(&slice, range);
    }
    return all;
}

void Manifest::assign_bases(std::uint64_t first_base) {
    for (SliceInfo& slice : slices) {
        slice.base = first_base;
        first_base += slice.counts.documents;
    }
}

Manifest read_manifest(const fs::path& index) {
    const fs::path file = index / manifest_name;
    if (fs::exists(file)) return parse_manifest(read_file(file), file);
    if (fs::exists(index / resume_name)) {
        throw Error(fmt::format("{} is unfinished; run the same build command again to resume it", index.string()));
    }
    throw Error(fmt::format("{} is not an index: {}; make one with `mpindex build`", index.string(),
                            fs::exists(index) ? "it has no manifest.json" : "it does not exist"));
}

std::string_view name_of(PostingsLevel level) {
    constexpr std::array names{"docs", "freqs", "positions"};
    return names[static_cast<std::size_t>(level)];
}

}  // namespace mpindex
