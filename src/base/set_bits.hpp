#pragma once

#include <array>
#include <cstdint>

namespace mpindex {

/// For each value of a byte, the places of its set bits.
inline constexpr auto set_bit_places = [] {
    std::array<std::array<std::uint8_t, 8>, 256> places{};
    for (unsigned byte = 0; byte < places.size(); ++byte) {
        for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
            if ((byte >> bit & 1) != 0) places[byte][count++] = static_cast<std::uint8_t>(bit);
        }
    }
    return places;
}();

}  // namespace mpindex
