#pragma once

#include <span>

#include "codec/length_code.hpp"
#include "index/document_block.hpp"
#include "invert/parcel.hpp"

namespace mpindex {

/// The most that `append_block` adds to `directory`, and to `rows` beside the encoded parts.
[[nodiscard]] inline std::size_t directory_bytes_for(std::size_t stats) {
    return sizeof(ParcelDirectoryEntry) + stats;
}
[[nodiscard]] inline std::size_t row_bytes_beside(std::size_t stats) {
    return sizeof(ParcelBlockHeader) + max_stats_bytes * stats;
}

/// Adds a block to the part `documents` of a parcel for `range`, and to the part `directory` of one for range 0.
/// `encoded` is from DocumentBlockEncoder, and `stats` are of each text field of each document.
inline void append_block(ParcelBlockHeader header, std::string_view encoded, std::span<const DocumentStats> stats,
                         std::uint32_t range, Bytes& rows, Bytes& directory) {
    const std::size_t start = rows.size();
    rows.resize(start + sizeof header);
    rows.append(encoded);
    for (const DocumentStats& each : stats) append_stats(rows, each);
    header.bytes = rows.size() - start - sizeof header;
    store(&rows[start], header);

    directory.append(
        bytes_of(ParcelDirectoryEntry{header.first_document, header.documents, static_cast<std::uint16_t>(range)}));
    for (const DocumentStats& each : stats) directory.push_back(static_cast<char>(encode_length(each.length)));
}

}  // namespace mpindex
