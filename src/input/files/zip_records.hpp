#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "input/stream/byte_source.hpp"

// The parts of the zip format that libarchive does not show. Damage throws BadInput.
namespace mpindex {

[[noreturn]] void throw_damaged_zip();

/// A little-endian number at a fixed place in a record.
template <class T>
[[nodiscard]] std::uint64_t zip_field(std::string_view record, std::size_t offset) {
    if (offset > record.size() || sizeof(T) > record.size() - offset) throw_damaged_zip();
    return load<T>(record.data() + offset);
}

/// A member's name in UTF-8. The format's own encoding is CP437, but many writers store UTF-8 without saying so.
[[nodiscard]] std::string decode_zip_name(std::string_view stored);

/// The records that end an archive, and any comment, lie within this many of its last bytes.
inline constexpr std::size_t zip_tail_bytes = 1024 + UINT16_MAX;

struct ZipEnd {
    std::uint64_t directory_offset = 0;
    std::uint64_t directory_bytes = 0;
    std::uint64_t entries = 0;

    /// Old writers let the 16-bit count wrap around.
    [[nodiscard]] bool has_entries(std::uint64_t count) const {
        return static_cast<std::uint16_t>(count - entries) == 0;
    }
};

/// Reads the end of an archive of `size` bytes from its last ones, and checks that they are the end of no other.
[[nodiscard]] ZipEnd read_zip_end(std::string_view tail, std::uint64_t size);

/// Where the bytes of the member with this header start.
[[nodiscard]] std::uint64_t zip_data_offset(const File& file, std::uint64_t header_offset);

/// Passes `source` through, and reports damage at its end unless its CRC-32 is `expected`.
[[nodiscard]] SourcePtr check_crc(SourcePtr source, std::uint32_t expected);

}  // namespace mpindex
