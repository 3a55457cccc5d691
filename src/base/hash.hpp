#pragma once

#include <cstdint>
#include <string_view>

namespace mpindex {

/// XXH3-64 with seed 0: the hash of terms and ids, and every checksum.
[[nodiscard]] std::uint64_t hash_bytes(std::string_view bytes);

}  // namespace mpindex
