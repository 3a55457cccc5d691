#include "invert/recent_pieces.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "invert/recent_pieces.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "invert/chosen_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {
namespace {

/// Pieces are looked up this many at a time, so that their cache misses overlap.
constexpr std::size_t stretch = 256;

using KeyTag = hn::CappedTag<std::uint64_t, 4>;
using Entry = RecentPieces::Entry;

HWY_INLINE hn::Vec<KeyTag> key_words(const void* key, std::size_t first) {
    return hn::LoadU(KeyTag(), static_cast<const std::uint64_t*>(key) + first);
}

std::size_t find_recent_on_target(const Entry* entries, const PieceBatch& pieces, std::uint32_t* tokens,
                                  std::uint32_t* missed) {
    const KeyTag tag;
    std::uint32_t* const first_missed = missed;
    const char* const text = pieces.text;
    const auto* const table = reinterpret_cast<const char*>(entries);
    std::array<Entry, stretch> wanted;
    std::array<std::uint32_t, stretch> offsets;
    std::array<std::uint32_t, stretch> paddings;
    std::array<std::uint32_t, stretch> equal_words;
    for (std::size_t first = 0; first < pieces.count; first += stretch) {
        const std::size_t count = std::min(stretch, pieces.count - first);
        const std::uint32_t* const begins = pieces.begins + first;
        const std::uint32_t* const ends = pieces.ends + first;
        for (std::size_t i = 0; i < count; ++i) {
            paddings[i] = std::min<std::uint32_t>(ends[i] - begins[i], key_padding.size() - 1) * sizeof key_padding[0];
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < count; ++i) {
            const char* const padding = reinterpret_cast<const char*>(key_padding.data()) + paddings[i];
            for (std::size_t word = 0; word < 4; word += hn::Lanes(tag)) {
                hn::Store(hn::Or(key_words(text + begins[i], word), key_words(padding, word)), tag,
                          reinterpret_cast<std::uint64_t*>(&wanted[i]) + word);
            }
        }
        MPINDEX_SCALAR_LOOP
#pragma GCC unroll 8
        for (std::size_t i = 0; i < count; ++i) {
            offsets[i] = RecentPieces::place_of(wanted[i].key) * sizeof(Entry);
            __builtin_prefetch(table + offsets[i]);
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < count; ++i) {
            const char* const place = table + offsets[i];
            unsigned equal = 0;
            for (std::size_t word = 0; word < 4; word += hn::Lanes(tag)) {
                std::uint8_t bits = 0;
                hn::StoreMaskBits(tag, hn::Eq(key_words(place, word), key_words(&wanted[i], word)), &bits);
                equal |= unsigned{bits} << word;
            }
            tokens[first + i] = load<std::uint32_t>(place + offsetof(Entry, token));
            equal_words[i] = equal;
        }
        // The last word, with the token, never equals padding.
        for (std::size_t i = 0; i < count; i += lane_count()) {
            const Choice wrong(hn::Lt(load_at(&equal_words[i]), splat(0b0111)), count - i);
            store_at(hn::Add(wrong.lanes(), splat(first + i)), missed);
            missed += wrong.count();
        }
    }
    return static_cast<std::size_t>(missed - first_missed);
}

}  // namespace
}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(find_recent_on_target);

std::size_t RecentPieces::find(const PieceBatch& pieces, std::uint32_t* tokens, std::uint32_t* missed) const {
    return HWY_DYNAMIC_DISPATCH(find_recent_on_target)(entries_.data(), pieces, tokens, missed);
}

}  // namespace mpindex
#endif
