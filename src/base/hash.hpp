#pragma once

#include <cstdint>
#include <string_view>

#include "base/file.hpp"

namespace mpindex {

/// XXH3-64 with seed 0: the hash of terms and ids, and every checksum.
[[nodiscard]] std::uint64_t hash_bytes(std::string_view bytes);

/// The same hash of a file's bytes, in bounded memory.
[[nodiscard]] std::uint64_t hash_file(const fs::path& path);

}  // namespace mpindex
