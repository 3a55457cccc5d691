#include "codec/patched_block.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/patched_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/buffer.hpp"
#include "base/set_bits.hpp"

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t quarter = block_size / 4;

/// A bit for each of a block's top bytes, in their order.
using PatchMask = std::array<std::uint8_t, block_size / 8>;

/// For each value of the first byte of a PatchMask, the indexes of the values that it names.
constexpr auto first_indexes = [] {
    std::array<std::uint64_t, 256> indexes{};
    for (std::size_t byte = 0; byte < indexes.size(); ++byte) {
        for (std::size_t i = 0; i < 8; ++i) {
            const std::uint64_t place = set_bit_places[byte][i];
            indexes[byte] |= (place % 4 * quarter + place / 4) << 8 * i;
        }
    }
    return indexes;
}();

constexpr std::uint64_t each_byte = 0x0101010101010101;

HWY_INLINE std::uint64_t indexes_in(const PatchMask& mask, std::size_t byte) {
    return first_indexes[mask[byte]] + 2 * byte * each_byte;
}

/// Names the top bytes that have any of `bits`.
HWY_INLINE PatchMask mask_of(const std::uint8_t* tops, unsigned bits) {
    const hn::CappedTag<std::uint8_t, 64> bytes;
    PatchMask mask;
    for (std::size_t i = 0; i < block_size; i += hn::Lanes(bytes)) {
        const auto chosen = hn::And(hn::Load(bytes, tops + i), hn::Set(bytes, static_cast<std::uint8_t>(bits)));
        hn::StoreMaskBits(bytes, hn::Not(hn::Eq(chosen, hn::Zero(bytes))), &mask[i / 8]);
    }
    return mask;
}

// Patches are written eight at a time, wanted or not, since a loop over them would be mispredicted in every block.

HWY_INLINE char* put_wide_patches(const std::uint8_t* tops, unsigned bits, char* out) {
    const hn::FixedTag<std::uint8_t, 8> bytes;
    const hn::FixedTag<std::uint16_t, 8> pairs;
    const PatchMask mask = mask_of(tops, 0xFF << bits);
#pragma GCC unroll 16
    for (std::size_t byte = 0; byte < mask.size(); ++byte) {
        const auto indexes = hn::BitCast(bytes, hn::Set(hn::FixedTag<std::uint64_t, 1>(), indexes_in(mask, byte)));
        const auto chosen = hn::TableLookupBytes(hn::LoadU(bytes, tops + 8 * byte),
                                                 hn::LoadU(bytes, set_bit_places[mask[byte]].data()));
        const auto highs = hn::ShiftRightSame(hn::PromoteTo(pairs, chosen), static_cast<int>(bits));
        hn::StoreU(hn::BitCast(hn::FixedTag<std::uint8_t, 16>(),
                               hn::Or(hn::PromoteTo(pairs, indexes), hn::ShiftLeft<8>(highs))),
                   hn::FixedTag<std::uint8_t, 16>(), reinterpret_cast<std::uint8_t*>(out));
        out += 2 * hwy::PopCount(mask[byte]);
    }
    return out;
}

HWY_INLINE char* put_narrow_patches(const std::uint8_t* tops, unsigned bits, char* out) {
    for (unsigned upper = 0; upper < 2; ++upper) {
        const PatchMask mask = mask_of(tops, 1U << (bits + upper));
#pragma GCC unroll 16
        for (std::size_t byte = 0; byte < mask.size(); ++byte) {
            store(out, indexes_in(mask, byte) + upper * block_size * each_byte);
            out += hwy::PopCount(mask[byte]);
        }
    }
    return out;
}

char* put_patched(const std::uint32_t* values, char* out) {
    const hn::CappedTag<std::uint32_t, 16> words;
    auto any = hn::Zero(words);
    for (std::size_t i = 0; i < block_size; i += hn::Lanes(words)) any = hn::Or(any, hn::LoadU(words, values + i));
    const auto full = static_cast<unsigned>(std::bit_width(hn::GetLane(hn::MaxOfLanes(words, any))));

    // A patch holds eight bits, so only the top eight of the block matter to the choice of width.
    // Byte j of word i is from value i of quarter j: an order that needs no shuffle, and is the same on every target.
    const unsigned lowest = std::max(full, 8U) - 8;
    alignas(64) std::array<std::uint32_t, quarter> top_words;
    for (std::size_t i = 0; i < quarter; i += hn::Lanes(words)) {
        const auto top = [&](std::size_t j) HWY_ATTR {
            return hn::ShiftRightSame(hn::LoadU(words, values + j * quarter + i), static_cast<int>(lowest));
        };
        const auto low = hn::Or(top(0), hn::ShiftLeft<8>(top(1)));
        const auto high = hn::Or(hn::ShiftLeft<16>(top(2)), hn::ShiftLeft<24>(top(3)));
        hn::Store(hn::Or(low, high), words, top_words.data() + i);
    }
    const auto* const tops = reinterpret_cast<const std::uint8_t*>(top_words.data());

    const hn::CappedTag<std::uint8_t, 64> bytes;
    const auto fits = [&](std::size_t i, unsigned bits) HWY_ATTR {
        const auto high = hn::And(hn::Load(bytes, tops + i), hn::Set(bytes, static_cast<std::uint8_t>(0xFF << bits)));
        return hn::Eq(high, hn::Zero(bytes));
    };
    // Byte b counts the values that fit in b bits.
    const hn::CappedTag<std::uint64_t, 8> longs;
    auto counts = hn::Zero(longs);
#pragma GCC unroll 8
    for (unsigned bits = 8; bits-- > 0;) {
        auto fitting = hn::Zero(bytes);
        for (std::size_t i = 0; i < block_size; i += hn::Lanes(bytes)) {
            fitting = hn::Sub(fitting, hn::VecFromMask(bytes, fits(i, bits)));
        }
        counts = hn::Or(hn::ShiftLeft<8>(counts), hn::SumsOf8(fitting));
    }
    const std::uint64_t fit = hn::GetLane(hn::SumOfLanes(longs, counts));

    // Size, then width reversed, in one number: the minimum is the widest of the smallest, found without a branch.
    // A value may need a second narrow patch only if it would need a patch at the next width too.
    const std::uint64_t unfit = each_byte * block_size - fit;
    const unsigned first_narrow = std::max(full - lowest, 2U) - 2;
    const std::uint64_t narrow_widths = UINT64_MAX << 8 * first_narrow;
    const std::uint64_t second_bytes = (unfit >> 8 & narrow_widths) | (unfit & ~narrow_widths);
    std::size_t best = packed_bytes(8) << 4;
    for (unsigned bits = 0; bits < 8; ++bits) {
        const std::size_t patch_bytes = (unfit >> 8 * bits & 0xFF) + (second_bytes >> 8 * bits & 0xFF);
        best = std::min(best, (packed_bytes(bits) + patch_bytes) << 4 | (8 - bits));
    }
    const unsigned bits = 8 - (best & 15);

    out[0] = static_cast<char>(lowest + bits);
    char* const patches = pack_block(values, lowest + bits, out + 2);
    if (bits < first_narrow) {
        char* const end = put_wide_patches(tops, bits, patches);
        out[1] = static_cast<char>((end - patches) / 2);
        return end;
    }
    char* end = put_narrow_patches(tops, bits, patches);
    // A patch does no harm twice, so the last one fills its pair.
    *end = end[-1];
    end += (end - patches) % 2;
    out[1] = static_cast<char>((end - patches) / 2 | (end > patches ? narrow_patches_flag : 0));
    return end;
}

}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(put_patched);

char* put_patched_block(const std::uint32_t* values, char* out) {
    return HWY_DYNAMIC_DISPATCH(put_patched)(values, out);
}

const char* get_patched_block(const char* in, std::uint32_t* values) {
    return unpack_patched(in + 2, static_cast<unsigned char>(in[0]), static_cast<unsigned char>(in[1]), values);
}

}  // namespace mpindex
#endif
