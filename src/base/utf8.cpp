#include "base/utf8.hpp"

#include <unicode/utf8.h>

namespace mpindex {

std::size_t valid_utf8_bytes(std::string_view text) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    for (std::size_t next = 0; next < text.size();) {
        const std::size_t start = next;
        UChar32 character = 0;
        U8_NEXT(bytes, next, text.size(), character);
        if (character < 0) return start;
    }
    return text.size();
}

}  // namespace mpindex
