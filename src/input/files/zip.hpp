#pragma once

#include <optional>
#include <vector>

#include "base/file.hpp"
#include "input/files/input_file.hpp"

// libarchive does not say where a zip member lies, and ranks need that to read members independently.
namespace mpindex {

/// The members of `archive` in the order of their bytes, or nothing if one is packed by a method other than store and
/// deflate. Throws BadInput if the archive's directory is missing or damaged.
[[nodiscard]] std::optional<std::vector<ListedMember>> list_zip(const InputFile& archive);

/// Where the bytes of the member with this header start. Throws BadInput if there is no header.
[[nodiscard]] std::uint64_t zip_data_offset(const File& file, std::uint64_t header_offset);

/// Passes `source` through, and reports damage at its end unless its CRC-32 is `expected`.
[[nodiscard]] SourcePtr check_crc(SourcePtr source, std::uint32_t expected);

}  // namespace mpindex
