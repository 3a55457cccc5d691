// Keeping a character in a piece is always safe, since the word breaker has the last say. So the masks here need only
// be sure of what they drop and where they cut, and they spend effort on common characters alone.

#include "analysis/piece_kernel.hpp"

#include <array>
#include <bit>

// Highway compiles this file once for each target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/piece_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// One bit for each byte of a block, the first byte lowest.
using Bits = std::uint64_t;
constexpr std::size_t block_bytes = 64;

using ByteTag = hn::CappedTag<std::int8_t, block_bytes>;
using ByteVector = hn::Vec<ByteTag>;

struct Block {
    Bits kept;        // always part of a piece
    Bits letters;     // in ASCII
    Bits digits;      // in ASCII
    Bits mid_letter;  // . ' :
    Bits mid_digit;   // . ' , ;
    Bits foreign;     // kept, beyond ASCII, and no ideograph: it may be a letter or a digit
    Bits extenders;   // first bytes of what may belong to the character before
    Bits cuts;        // a new piece starts here, even if the byte before is kept
};

HWY_INLINE ByteVector splat(int byte) {
    return hn::Set(ByteTag(), static_cast<std::int8_t>(byte));
}

HWY_INLINE auto within(ByteVector bytes, int first, int last) {
    return hn::Lt(hn::Add(bytes, splat(0x80 - first)), splat(0x80 + last - first + 1));
}

template <class... Others>
HWY_INLINE auto any_of(ByteVector bytes, int first, Others... others) {
    auto mask = hn::Eq(bytes, splat(first));
    ((mask = hn::Or(mask, hn::Eq(bytes, splat(others)))), ...);
    return mask;
}

HWY_INLINE Bits bits_of(hn::Mask<ByteTag> mask, std::size_t offset) {
    Bits bits = 0;
    hn::StoreMaskBits(ByteTag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits << offset;
}

HWY_INLINE ByteVector load_bytes(const char* at) {
    return hn::LoadU(ByteTag(), reinterpret_cast<const std::int8_t*>(at));
}

/// The bytes that follow a set one, and those that come before one.
HWY_INLINE Bits after(Bits bits, Bits previous_block) {
    return bits << 1 | previous_block >> 63;
}
HWY_INLINE Bits before(Bits bits, Bits next_block) {
    return bits >> 1 | next_block << 63;
}

/// Leaves every byte beyond ASCII in `foreign`, and not yet in `kept`.
template <Alphabet::Kind kind>
HWY_INLINE Block classify_ascii(char* text) {
    Block block{};
    for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
        const ByteVector bytes = load_bytes(text + i);
        block.foreign |= bits_of(hn::Lt(bytes, splat(0)), i);
        if constexpr (kind == Alphabet::Kind::whitespace) {
            block.kept |= bits_of(hn::Not(hn::Or(within(bytes, '\t', '\r'), any_of(bytes, ' '))), i);
            continue;
        }
        const ByteVector lower = hn::Or(bytes, splat(0x20));
        const auto is_letter = within(lower, 'a', 'z');
        hn::StoreU(hn::IfThenElse(is_letter, lower, bytes), ByteTag(), reinterpret_cast<std::int8_t*>(text + i));
        block.letters |= bits_of(is_letter, i);
        block.digits |= bits_of(within(bytes, '0', '9'), i);
        if constexpr (kind == Alphabet::Kind::standard) {
            block.kept |= bits_of(any_of(bytes, '_'), i);
            block.mid_letter |= bits_of(any_of(bytes, '.', '\'', ':'), i);
            block.mid_digit |= bits_of(any_of(bytes, '.', '\'', ',', ';'), i);
        }
    }
    block.kept = (block.kept & ~block.foreign) | block.letters | block.digits;
    return block;
}

/// Characters that may run on into the next block.
struct Spans {
    Bits here = 0;
    Bits beyond = 0;

    void add(unsigned first, unsigned size) {
        const Bits bytes = (Bits{1} << size) - 1;
        here |= bytes << first;
        beyond |= bytes >> 1 >> (63 - first);
    }
};

struct Carry {
    Bits separators = 0;
    Bits ideographs = 0;
    Bits after_ideograph = 0;
};

/// Whether the punctuation `middle` at `at` stands between characters that it might join.
bool may_join(const Alphabet& alphabet, std::span<const char> text, const char* at, Character middle) {
    constexpr Roles joinable{letters, Role::digit, extenders};
    const char* const end = text.data() + text.size();
    if (at == text.data() || at + middle.size == end) return false;
    if (!joinable.has(alphabet.read(at + middle.size, end).role)) return false;
    const std::string_view head(text.data(), at);
    return joinable.has(alphabet.read(text.data() + whole_characters(head, head.size() - 1).size(), end).role);
}

/// Drops the punctuation beyond ASCII, and cuts around ideographs.
HWY_INLINE void classify_foreign(const Alphabet& alphabet, std::span<const char> text, std::size_t offset, bool words,
                                 Block& block, Carry& carry) {
    const char* const start = text.data() + offset;
    Bits han = 0;
    Bits mixed = 0;
    for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
        // By first byte: U+4000 to U+9FFF join nothing; punctuation and kana are in a few rows; the Latin, Greek and
        // Cyrillic rows hold no extender.
        const ByteVector bytes = load_bytes(start + i);
        han |= bits_of(within(bytes, 0xE4, 0xE9), i);
        mixed |= bits_of(any_of(bytes, 0xC2, 0xE2, 0xE3, 0xEF, 0xF0), i);
        block.extenders |= bits_of(hn::Or(within(bytes, 0xCC, 0xCD), within(bytes, 0xD2, 0xF4)), i);
    }
    if (!words) han = 0;
    block.extenders &= ~(han | mixed);
    block.cuts = han;
    Spans separators{carry.separators};
    Spans ideographs{carry.ideographs | han | han << 1 | han << 2, han >> 63 | han >> 62};
    for (; mixed != 0; mixed &= mixed - 1) {
        const auto first = static_cast<unsigned>(std::countr_zero(mixed));
        const Character character = alphabet.read(start + first, text.data() + text.size());
        if (character.role == Role::separator ||
            (Roles{Role::mid_letter, Role::mid_digit, Role::mid_either}.has(character.role) &&
             !may_join(alphabet, text, start + first, character))) {
            separators.add(first, character.size);
        } else if (character.role == Role::ideograph) {
            ideographs.add(first, character.size);
            block.cuts |= Bits{1} << first;
        } else if (extenders.has(character.role)) {
            block.extenders |= Bits{1} << first;
        }
    }
    block.kept |= block.foreign & ~separators.here;
    block.foreign &= ~(separators.here | ideographs.here);
    block.cuts |= (ideographs.here << 1 | carry.after_ideograph) & ~ideographs.here & ~block.extenders;
    carry = {separators.beyond, ideographs.beyond, ideographs.here >> 63};
}

/// The ASCII punctuation that may be inside a word. `block` has a neighbour on each side.
HWY_INLINE Bits joiners(const Block* block, const char* text) {
    const Block& previous = block[-1];
    const Block& next = block[1];
    const Bits after_foreign = after(block->foreign, previous.foreign);
    const Bits before_foreign = before(block->foreign, next.foreign);
    Bits joining = (block->mid_letter & (after(block->letters, previous.letters) | after_foreign) &
                    (before(block->letters, next.letters) | before_foreign)) |
                   (block->mid_digit & (after(block->digits, previous.digits) | after_foreign) &
                    (before(block->digits, next.digits) | before_foreign));
    if ((after_foreign | before_foreign) == 0) return joining;
    for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
        // Hebrew words hold quotes, and keycap emoji start with # or *.
        const ByteVector bytes = load_bytes(text + i);
        joining |= bits_of(any_of(bytes, '\''), i) & after_foreign;
        joining |= bits_of(any_of(bytes, '"'), i) & after_foreign & before_foreign;
        joining |= bits_of(any_of(bytes, '#', '*'), i) & before(block->extenders, next.extenders);
    }
    return joining;
}

/// For each value of a byte, the places of its set bits.
constexpr auto set_bit_places = [] {
    std::array<std::array<std::uint8_t, 8>, 256> places{};
    for (unsigned byte = 0; byte < places.size(); ++byte) {
        for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
            if ((byte >> bit & 1) != 0) places[byte][count++] = static_cast<std::uint8_t>(bit);
        }
    }
    return places;
}();

/// Appends `offset` plus the place of each set bit, without a branch, and may overwrite eight more values.
HWY_INLINE std::uint32_t* append_places(Bits bits, std::size_t offset, std::uint32_t* out) {
    const hn::CappedTag<std::uint32_t, 8> wide;
    const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
    auto base = hn::Set(wide, static_cast<std::uint32_t>(offset));
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; ++byte, bits >>= 8) {
        const std::uint8_t* const places = set_bit_places[bits & 0xFF].data();
        for (std::size_t i = 0; i < 8; i += hn::Lanes(wide)) {
            hn::StoreU(hn::Add(base, hn::PromoteTo(wide, hn::LoadU(narrow, places + i))), wide, out + i);
        }
        out += hwy::PopCount(bits & 0xFF);
        base = hn::Add(base, hn::Set(wide, 8));
    }
    return out;
}

std::size_t find_pieces_on_target(const Alphabet& alphabet, std::span<char> text, std::uint32_t* begins,
                                  std::uint32_t* ends) {
    using enum Alphabet::Kind;
    const Alphabet::Kind kind = alphabet.kind();
    const bool words = kind == standard || kind == english;

    // The last block holds at least one space, which ends the last piece.
    const std::size_t count = text.size() / block_bytes + 1;
    std::array<Block, window_bytes / block_bytes + 3> blocks;
    blocks[0] = blocks[count + 1] = {};
    Carry carry;
    for (std::size_t i = 0; i < count; ++i) {
        char* const start = text.data() + i * block_bytes;
        Block block = words            ? classify_ascii<standard>(start)
                      : kind == simple ? classify_ascii<simple>(start)
                                       : classify_ascii<whitespace>(start);
        if ((block.foreign | carry.after_ideograph) != 0) {
            classify_foreign(alphabet, text, i * block_bytes, words, block, carry);
        }
        blocks[i + 1] = block;
    }

    const std::uint32_t* const first_end = ends;
    Bits previous = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Block& block = blocks[i + 1];
        const Bits kept = block.kept | (words ? joiners(&block, text.data() + i * block_bytes) : 0);
        const Bits after_kept = after(kept, previous);
        begins = append_places(kept & (~after_kept | block.cuts), i * block_bytes, begins);
        ends = append_places(after_kept & (~kept | block.cuts), i * block_bytes, ends);
        previous = kept;
    }
    return static_cast<std::size_t>(ends - first_end);
}

}  // namespace
}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(find_pieces_on_target);

std::size_t find_pieces(const Alphabet& alphabet, std::span<char> text, std::uint32_t* begins, std::uint32_t* ends) {
    return HWY_DYNAMIC_DISPATCH(find_pieces_on_target)(alphabet, text, begins, ends);
}

}  // namespace mpindex
#endif
