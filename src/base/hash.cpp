#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace mpindex {

std::uint64_t hash_bytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t hash_file(const fs::path& path) {
    File file = File::open(path);
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    std::string piece(std::size_t{256} << 10, '\0');
    while (const std::size_t size = file.read(piece)) XXH3_64bits_update(&state, piece.data(), size);
    return XXH3_64bits_digest(&state);
}

}  // namespace mpindex
