#pragma once

#include <cstdint>
#include <string>

#include "input/stream/byte_source.hpp"

namespace mpindex {

/// Archives and compressed files inside one another.
inline constexpr unsigned max_container_depth = 8;

/// `zlib`, `deflate` and `brotli` have no magic number, and occur only where a container names them.
enum class Compression : std::uint8_t { none, gzip, zstd, xz, bzip2, compress, zlib, deflate, brotli };

[[nodiscard]] Compression compression_of(std::string_view head);

/// What a decompressor's window may take. Beyond that it throws MemoryTooSmall, naming `path`.
struct WindowBudget {
    std::uint64_t bytes = UINT64_MAX;
    std::string path;
};

/// What becomes of bytes after a stream that do not start another.
enum class ForeignBytes : std::uint8_t { are_damage, stay_unread };

/// Decodes all the joined streams of `source`. A cut or a wrong checksum is damage.
[[nodiscard]] SourcePtr decompress(SourcePtr source, Compression compression, const WindowBudget& budget,
                                   ForeignBytes foreign = ForeignBytes::are_damage);

/// Removes every layer of compression, counting them in `depth`. Throws BadInput past max_container_depth.
[[nodiscard]] SourcePtr decompress_fully(SourcePtr source, const WindowBudget& budget, unsigned& depth);

}  // namespace mpindex
