#include "codec/patched_block.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/patched_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/buffer.hpp"

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

char* put_patched(const std::uint32_t* values, char* out) {
    const hn::CappedTag<std::int32_t, 64> words;
    const hn::Rebind<std::uint8_t, decltype(words)> narrow;
    const hn::RebindToUnsigned<decltype(words)> unsigned_words;
    auto any = hn::Zero(unsigned_words);
    for (std::size_t i = 0; i < block_size; i += hn::Lanes(words))
        any = hn::Or(any, hn::LoadU(unsigned_words, values + i));
    const auto full = static_cast<unsigned>(std::bit_width(hn::GetLane(hn::MaxOfLanes(unsigned_words, any))));

    // A patch holds eight bits, so only the top eight of the block matter to the choice of width.
    const unsigned lowest = std::max(full, 8U) - 8;
    alignas(64) std::array<std::uint8_t, block_size> tops;
    for (std::size_t i = 0; i < block_size; i += hn::Lanes(words)) {
        const auto top = hn::ShiftRightSame(hn::LoadU(unsigned_words, values + i), static_cast<int>(lowest));
        hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(words, top)), narrow, tops.data() + i);
    }

    const hn::CappedTag<std::uint8_t, 64> bytes;
    const auto fits = [&](std::size_t i, unsigned bits) HWY_ATTR {
        const auto high =
            hn::And(hn::Load(bytes, tops.data() + i), hn::Set(bytes, static_cast<std::uint8_t>(0xFF << bits)));
        return hn::Eq(high, hn::Zero(bytes));
    };
    // Size, then width reversed, in one number: the minimum is the widest of the smallest, found without a branch.
    std::size_t best = packed_bytes(lowest + 8) << 4;
    for (unsigned bits = 0; bits < 8; ++bits) {
        std::size_t patches = block_size;
        for (std::size_t i = 0; i < block_size; i += hn::Lanes(bytes)) patches -= hn::CountTrue(bytes, fits(i, bits));
        best = std::min(best, (packed_bytes(lowest + bits) + 2 * patches) << 4 | (8 - bits));
    }
    const unsigned bits = 8 - (best & 15);

    out[0] = static_cast<char>(lowest + bits);
    char* const patches = pack_block(values, lowest + bits, out + 2);
    char* end = patches;
    for (std::size_t half = 0; half < block_size; half += 64) {
        std::uint64_t fitting = 0;
        for (std::size_t i = 0; i < 64; i += hn::Lanes(bytes)) {
            std::array<std::uint8_t, 8> mask{};
            hn::StoreMaskBits(bytes, fits(half + i, bits), mask.data());
            fitting |= load<std::uint64_t>(mask.data()) << i;
        }
        for (std::uint64_t wide = ~fitting; wide != 0; wide &= wide - 1) {
            const std::size_t index = half + static_cast<std::size_t>(std::countr_zero(wide));
            end = store(end, static_cast<std::uint16_t>(index | (tops[index] >> bits) << 8));
        }
    }
    out[1] = static_cast<char>((end - patches) / 2);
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
    const unsigned width = static_cast<unsigned char>(in[0]);
    const char* const end = in + patched_block_bytes(in);
    for (in = unpack_block(in + 2, width, values); in < end; in += 2) {
        values[static_cast<unsigned char>(in[0])] |= std::uint32_t{static_cast<unsigned char>(in[1])} << width;
    }
    return end;
}

}  // namespace mpindex
#endif
