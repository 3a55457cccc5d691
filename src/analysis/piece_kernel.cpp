// Keeping a character in a piece is always safe, since the word breaker has the last say. So the masks here need only
// be sure of what they drop and where they cut, and they spend effort on common characters alone.

#include "analysis/piece_kernel.hpp"

#include <array>
#include <bit>
#include <span>

#include "base/buffer.hpp"
#include "base/set_bits.hpp"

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

/// Bits for each block of a window. The text starts in block 1, so that every block has two neighbours.
using Row = std::array<Bits, window_bytes / block_bytes + 3>;

struct Masks {
    Row kept;        // part of a piece
    Row letters;     // may be a letter
    Row digits;      // may be a digit
    Row mid_letter;  // . ' :
    Row mid_digit;   // . ' , ;
    Row foreign;     // beyond ASCII; later, only what is kept and no ideograph
    Row extenders;   // first bytes of what may belong to the character before
    Row cuts;        // a new piece starts here, even if the byte before is kept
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

HWY_INLINE void store_bytes(ByteVector bytes, char* at) {
    hn::StoreU(bytes, ByteTag(), reinterpret_cast<std::int8_t*>(at));
}

/// The bytes of a block that follow a set one, and those that come before one.
HWY_INLINE Bits after(const Row& row, std::size_t block) {
    return row[block] << 1 | row[block - 1] >> 63;
}
HWY_INLINE Bits before(const Row& row, std::size_t block) {
    return row[block] >> 1 | row[block + 1] << 63;
}

/// Copies `source` to `text`, whose last block must be there already. Returns whether there is any byte beyond ASCII,
/// and keeps none of them yet.
template <Alphabet::Kind kind>
HWY_NOINLINE bool classify_ascii(const char* source, char* text, std::size_t blocks, Masks& HWY_RESTRICT masks) {
    Bits any_foreign = 0;
    for (std::size_t block = 1; block <= blocks; ++block, source += block_bytes, text += block_bytes) {
        const char* const from = block < blocks ? source : text;
        Bits kept = 0;
        Bits foreign = 0;
        Bits ascii_letters = 0;
        Bits digits = 0;
        Bits mid_letter = 0;
        Bits mid_digit = 0;
        for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
            const ByteVector bytes = load_bytes(from + i);
            foreign |= bits_of(hn::Lt(bytes, splat(0)), i);
            if constexpr (kind == Alphabet::Kind::whitespace) {
                kept |= bits_of(hn::Not(hn::Or(within(bytes, '\t', '\r'), any_of(bytes, ' '))), i) & ~foreign;
                store_bytes(bytes, text + i);
                continue;
            }
            const auto is_letter = within(hn::Or(bytes, splat(0x20)), 'a', 'z');
            store_bytes(hn::Or(bytes, hn::IfThenElseZero(is_letter, splat(0x20))), text + i);
            ascii_letters |= bits_of(is_letter, i);
            digits |= bits_of(within(bytes, '0', '9'), i);
            if constexpr (kind == Alphabet::Kind::standard) {
                const auto mid_either = any_of(bytes, '.', '\'');
                kept |= bits_of(any_of(bytes, '_'), i);
                mid_letter |= bits_of(hn::Or(mid_either, any_of(bytes, ':')), i);
                mid_digit |= bits_of(hn::Or(mid_either, any_of(bytes, ',', ';')), i);
            }
        }
        masks.kept[block] = kept | ascii_letters | digits;
        masks.letters[block] = ascii_letters;
        masks.digits[block] = digits;
        masks.mid_letter[block] = mid_letter;
        masks.mid_digit[block] = mid_digit;
        masks.foreign[block] = foreign;
        any_foreign |= foreign;
    }
    return any_foreign != 0;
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
HWY_INLINE void classify_foreign_block(const Alphabet& alphabet, std::span<const char> text, std::size_t block,
                                       bool words, Masks& masks, Carry& carry) {
    const char* const start = text.data() + (block - 1) * block_bytes;
    Bits extending = 0;
    Bits han = 0;
    Bits mixed = 0;
    for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
        // By first byte: U+4000 to U+9FFF join nothing; punctuation and kana are in a few rows; the Latin, Greek and
        // Cyrillic rows hold no extender.
        const ByteVector bytes = load_bytes(start + i);
        han |= bits_of(within(bytes, 0xE4, 0xE9), i);
        mixed |= bits_of(any_of(bytes, 0xC2, 0xE2, 0xE3, 0xEF, 0xF0), i);
        extending |= bits_of(hn::Or(within(bytes, 0xCC, 0xCD), within(bytes, 0xD2, 0xF4)), i);
    }
    if (!words) han = 0;
    extending &= ~(han | mixed);
    Bits cuts = han;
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
            cuts |= Bits{1} << first;
        } else if (extenders.has(character.role)) {
            extending |= Bits{1} << first;
        }
    }
    masks.kept[block] |= masks.foreign[block] & ~separators.here;
    masks.foreign[block] &= ~(separators.here | ideographs.here);
    masks.letters[block] |= masks.foreign[block];
    masks.digits[block] |= masks.foreign[block];
    masks.extenders[block] = extending;
    masks.cuts[block] = cuts | ((ideographs.here << 1 | carry.after_ideograph) & ~ideographs.here & ~extending);
    carry = {separators.beyond, ideographs.beyond, ideographs.here >> 63};
}

/// Some of a window's blocks. Listing them first spares a branch for each, which mostly ASCII text would mispredict.
class BlockList {
public:
    template <class Test>
    HWY_INLINE BlockList(std::size_t blocks, Test is_wanted) {
        std::size_t count = 0;
        for (std::size_t block = 1; block <= blocks; ++block) {
            numbers_[count] = static_cast<std::uint16_t>(block);
            count += is_wanted(block);
        }
        count_ = count;
    }

    [[nodiscard]] std::span<const std::uint16_t> view() const { return {numbers_.data(), count_}; }

private:
    std::array<std::uint16_t, Row().size()> numbers_;
    std::size_t count_;
};

/// Hebrew words hold quotes, and keycap emoji start with # or *.
HWY_INLINE void keep_foreign_joiners(const char* window, const BlockList& blocks, Masks& masks) {
    for (const std::size_t block : blocks.view()) {
        const char* const text = window + (block - 1) * block_bytes;
        const Bits after_foreign = after(masks.foreign, block);
        const Bits before_foreign = before(masks.foreign, block);
        Bits single_quotes = 0;
        Bits double_quotes = 0;
        Bits keycap_bases = 0;
        for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(ByteTag())) {
            const ByteVector bytes = load_bytes(text + i);
            single_quotes |= bits_of(any_of(bytes, '\''), i);
            double_quotes |= bits_of(any_of(bytes, '"'), i);
            keycap_bases |= bits_of(any_of(bytes, '#', '*'), i);
        }
        masks.kept[block] |= ((single_quotes | (double_quotes & before_foreign)) & after_foreign) |
                             (keycap_bases & before(masks.extenders, block));
    }
}

/// Returns whether it made any cut.
HWY_NOINLINE bool classify_foreign(const Alphabet& alphabet, std::span<const char> text, std::size_t blocks, bool words,
                                   Masks& masks) {
    Carry carry;
    Bits any_cut = 0;
    masks.extenders = masks.cuts = {};
    const BlockList foreign(
        blocks, [&](std::size_t block) { return (masks.foreign[block] | masks.foreign[block - 1] >> 63) != 0; });
    for (const std::size_t block : foreign.view()) {
        classify_foreign_block(alphabet, text, block, words, masks, carry);
        any_cut |= masks.cuts[block];
    }
    if (words) {
        const BlockList near_foreign(blocks, [&](std::size_t block) {
            return (masks.foreign[block - 1] >> 63 | masks.foreign[block] | masks.foreign[block + 1] << 63) != 0;
        });
        keep_foreign_joiners(text.data(), near_foreign, masks);
    }
    return any_cut != 0;
}

using Places = std::array<std::uint16_t, window_bytes + 2 * window_padding>;

/// Lists the places of the set bits, without a branch on any of them, and returns their number.
HWY_NOINLINE std::size_t list_places(const Row& row, std::size_t blocks, Places& places) {
    const hn::CappedTag<std::uint16_t, 8> wide;
    const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
    auto base = hn::Zero(wide);
    std::uint16_t* out = places.data();
    for (std::size_t block = 1; block <= blocks; ++block) {
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < sizeof(Bits); ++byte) {
            const std::uint8_t bits = reinterpret_cast<const std::uint8_t*>(&row[block])[byte];
            for (std::size_t i = 0; i < 8; i += hn::Lanes(wide)) {
                hn::StoreU(hn::Add(base, hn::PromoteTo(wide, hn::LoadU(narrow, &set_bit_places[bits][i]))), wide,
                           out + i);
            }
            out += hwy::PopCount(bits);
            base = hn::Add(base, hn::Set(wide, 8));
        }
    }
    return static_cast<std::size_t>(out - places.data());
}

HWY_INLINE std::size_t list_places(const Row& row, std::size_t blocks, std::uint32_t* out) {
    Places places;
    const std::size_t count = list_places(row, blocks, places);
    std::copy_n(places.data(), count, out);
    return count;
}

/// Where no two pieces touch, begins and ends alternate, and one list finds both.
HWY_INLINE std::size_t list_edges(const Row& edges, std::size_t blocks, std::uint32_t* HWY_RESTRICT begins,
                                  std::uint32_t* HWY_RESTRICT ends) {
    Places places;
    const std::size_t count = list_places(edges, blocks, places) / 2;
    // Whole groups, so that the compiler can use vectors and needs no loop for the remainder.
    constexpr std::size_t group = 16;
    for (std::size_t first = 0; first < count; first += group) {
#pragma GCC unroll 1
        for (std::size_t i = 0; i < group; ++i) {
            const auto pair = load<std::uint32_t>(&places[2 * (first + i)]);
            begins[first + i] = pair & 0xFFFF;
            ends[first + i] = pair >> 16;
        }
    }
    return count;
}

std::size_t find_pieces_on_target(const Alphabet& alphabet, std::string_view source, char* copy, std::uint32_t* begins,
                                  std::uint32_t* ends) {
    using enum Alphabet::Kind;
    const Alphabet::Kind kind = alphabet.kind();
    const bool words = kind == standard || kind == english;

    // The last block holds at least one space, which ends the last piece.
    const std::size_t blocks = source.size() / block_bytes + 1;
    const std::size_t last_block = (blocks - 1) * block_bytes;
    std::fill_n(std::copy(source.begin() + last_block, source.end(), copy + last_block), window_padding, ' ');
    Masks masks;
    for (Row* row : {&masks.kept, &masks.letters, &masks.digits, &masks.foreign, &masks.extenders}) {
        (*row)[0] = (*row)[blocks + 1] = 0;
    }
    const bool foreign = words            ? classify_ascii<standard>(source.data(), copy, blocks, masks)
                         : kind == simple ? classify_ascii<simple>(source.data(), copy, blocks, masks)
                                          : classify_ascii<whitespace>(source.data(), copy, blocks, masks);
    const bool cut = foreign && classify_foreign(alphabet, {copy, source.size()}, blocks, words, masks);

    Row edges;
    for (std::size_t block = 1; block <= blocks; ++block) {
        masks.kept[block] |= (masks.mid_letter[block] & after(masks.letters, block) & before(masks.letters, block)) |
                             (masks.mid_digit[block] & after(masks.digits, block) & before(masks.digits, block));
        edges[block] = masks.kept[block] ^ after(masks.kept, block);
    }
    if (!cut) return list_edges(edges, blocks, begins, ends);

    Row end_edges;
    for (std::size_t block = 1; block <= blocks; ++block) {
        end_edges[block] = (edges[block] | masks.cuts[block]) & after(masks.kept, block);
        edges[block] = (edges[block] | masks.cuts[block]) & masks.kept[block];
    }
    list_places(edges, blocks, begins);
    return list_places(end_edges, blocks, ends);
}

}  // namespace
}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(find_pieces_on_target);

std::size_t find_pieces(const Alphabet& alphabet, std::string_view source, char* copy, std::uint32_t* begins,
                        std::uint32_t* ends) {
    return HWY_DYNAMIC_DISPATCH(find_pieces_on_target)(alphabet, source, copy, begins, ends);
}

}  // namespace mpindex
#endif
