#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace mpindex {

[[nodiscard]] inline bool is_ascii(std::string_view text) {
    // Loads that overlap take a short text without a loop over its bytes.
    const char* const bytes = text.data();
    const std::size_t size = text.size();
    std::uint64_t all = 0;
    if (size > 8) {
        all = load<std::uint64_t>(bytes + size - 8);
        for (std::size_t i = 0; i + 8 < size; i += 8) all |= load<std::uint64_t>(bytes + i);
    } else if (size >= 4) {
        all = load<std::uint32_t>(bytes) | load<std::uint32_t>(bytes + size - 4);
    } else if (size > 0) {
        all = static_cast<std::uint8_t>(bytes[0] | bytes[size / 2] | bytes[size - 1]);
    }
    return (all & 0x8080808080808080) == 0;
}

}  // namespace mpindex
