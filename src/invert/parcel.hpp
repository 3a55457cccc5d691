#pragma once

#include <array>
#include <cstdint>

#include "invert/blob.hpp"

namespace mpindex {

/// A parcel is all that one flush of a parser gives one term range: the sizes of these parts, then the parts.
/// It never outlives the job, so it is no part of the index format.
enum class ParcelPart : std::uint8_t {
    // The run, whose documents count from the start of the flush.
    terms,
    gaps,
    frequencies,
    lengths,
    positions,
    // The rest count documents from the start of the split.
    ids,        ///< IdEntry after IdEntry, in no order
    documents,  ///< for each block a ParcelBlockHeader, its encoded parts and its stats
    skipped,    ///< for each record a byte that says if its numbers are relative, then its encoding
    directory,  ///< in range 0, for each block of any range: a ParcelDirectoryEntry, and its norms by document
};

struct ParcelHeader {
    std::array<std::uint64_t, 9> sizes{};

    [[nodiscard]] std::uint64_t& operator[](ParcelPart part) { return sizes[static_cast<std::size_t>(part)]; }
};

struct ParcelBlockHeader {
    std::uint32_t first_document = 0;
    std::uint16_t documents = 0;
    std::uint16_t relative = 0;  ///< 1 if `record_base` counts from the start of the split, not of the file
    std::uint64_t record_base = 0;
    std::uint64_t bytes = 0;  ///< of the rest
};

struct ParcelDirectoryEntry {
    std::uint32_t first_document = 0;
    std::uint16_t documents = 0;
    std::uint16_t range = 0;
};

/// Records and lines, counted in one file.
struct Numbering {
    std::uint64_t records = 0;
    std::uint64_t lines = 0;

    Numbering operator+(const Numbering& other) const { return {records + other.records, lines + other.lines}; }

    /// A place that counts from the end of these, counted from their start. A 0 means "unknown", and stays.
    [[nodiscard]] Numbering locate(const Numbering& place) const {
        return {place.records > 0 ? records + place.records : 0, place.lines > 0 ? lines + place.lines : 0};
    }
    bool operator==(const Numbering&) const = default;
};

/// A parcel, and what only the master could know of it.
struct PlacedParcel {
    Blob blob;
    std::uint32_t split_base = 0;  ///< the slice's documents before the split
    std::uint32_t flush_base = 0;  ///< and before the flush
    Numbering before;              ///< what the split's first file holds before the split

    [[nodiscard]] Blob part(ParcelPart which) const {
        const auto header = load<ParcelHeader>(blob.part(0, sizeof(ParcelHeader)).loaded().memory.get());
        std::uint64_t offset = sizeof header;
        for (std::size_t i = 0; i < static_cast<std::size_t>(which); ++i) offset += header.sizes[i];
        return blob.part(offset, header.sizes[static_cast<std::size_t>(which)]);
    }
};

}  // namespace mpindex
