#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/piece_scanner.hpp"

namespace mpindex {

/// A text of up to 24 bytes, padded with 0xFF, which UTF-8 never holds.
using ShortKey = std::array<std::uint64_t, 3>;

/// For each size, the padding of a key, widened to a vector. The last is for longer texts, and is padding alone.
alignas(32) inline constexpr auto key_padding = [] {
    std::array<std::array<std::uint64_t, 4>, sizeof(ShortKey) + 2> padding{};
    for (std::size_t size = 0; size < padding.size(); ++size) {
        for (std::size_t byte = size <= sizeof(ShortKey) ? size : 0; byte < sizeof padding[0]; ++byte) {
            padding[size][byte / 8] |= std::uint64_t{0xFF} << byte % 8 * 8;
        }
    }
    return padding;
}();

/// `text` must be padded, and no longer than a key.
[[nodiscard]] inline ShortKey short_key(std::string_view text) {
    const auto word = [&](std::size_t i) {
        return load<std::uint64_t>(text.data() + 8 * i) | key_padding[text.size()][i];
    };
    return {word(0), word(1), word(2)};
}

/// Remembers the token of each short piece until another piece needs its place.
class RecentPieces {
public:
    struct alignas(32) Entry {
        ShortKey key;
        std::uint32_t token;
    };

    RecentPieces() { clear(); }

    void clear() {
        // No piece's key starts with padding and goes on with text.
        entries_.assign(std::size_t{1} << place_bits, {{0xFF, 0, 0}, 0});
    }

    void remember(const ShortKey& key, std::uint32_t token) { entries_[place_of(key)] = {key, token}; }

    /// Gives every piece a token, without a branch, lists the pieces for which it is wrong, and returns their number.
    [[nodiscard]] std::size_t find(const PieceBatch& pieces, std::uint32_t* tokens, std::uint32_t* missed) const;

    [[nodiscard]] static std::uint32_t place_of(const ShortKey& key) {
        return static_cast<std::uint32_t>((key[0] + key[1] + key[2]) * 0x9E3779B97F4A7C15 >> (64 - place_bits));
    }

private:
    static constexpr unsigned place_bits = 15;

    std::vector<Entry> entries_;
};

}  // namespace mpindex
