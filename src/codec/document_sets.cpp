#include "codec/document_sets.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/document_sets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/bit_packing.hpp"
#include "codec/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void sum_gaps(std::uint32_t* values, std::uint32_t previous) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    const hn::FixedTag<std::uint32_t, 8> eight;
    auto carry = hn::Set(eight, previous);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < block_size; i += 8) {
        auto sums = hn::Add(hn::LoadU(eight, values + i), hn::Set(eight, 1));
        sums = hn::Add(sums, hn::ShiftLeftLanes<1>(eight, sums));
        sums = hn::Add(sums, hn::ShiftLeftLanes<2>(eight, sums));
        const auto halves = hn::Broadcast<3>(sums);
        const auto swapped = hn::SwapAdjacentBlocks(halves);
        hn::StoreU(hn::Add(hn::Add(sums, carry), hn::ConcatUpperLower(eight, swapped, hn::Zero(eight))), eight,
                   values + i);
        carry = hn::Add(carry, hn::Add(halves, swapped));
    }
#else
    Lanes carry = Lanes{} + previous;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block_size; i += 4) {
        const Lanes sums = running_sums(load<Lanes>(values + i) + 1);
        store(reinterpret_cast<char*>(values + i), sums + carry);
        carry += last_lane(sums);
    }
#endif
}

void list_bits(std::string_view bits, std::uint32_t base, std::uint32_t* documents) {
    static constexpr auto set_bits_of = [] {
        std::array<std::array<std::uint32_t, 8>, 256> table{};
        for (unsigned byte = 0; byte < 256; ++byte) {
            for (unsigned left = byte, count = 0; left != 0; left &= left - 1)
                table[byte][count++] = std::countr_zero(left);
        }
        return table;
    }();
    const hn::CappedTag<std::uint32_t, 8> words;
    auto first = hn::Set(words, base);
#pragma GCC unroll 4
    for (const unsigned char byte : bits) {
        for (std::size_t i = 0; i < 8; i += hn::Lanes(words)) {
            hn::StoreU(hn::Add(first, hn::LoadU(words, &set_bits_of[byte][i])), words, documents + i);
        }
        documents += hwy::PopCount(byte);
        first = hn::Add(first, hn::Set(words, 8));
    }
}

/// Lists what `look_up(document, place)` finds. Looking up comes first and listing after, since a store to a place that
/// depends on the look-ups before it would hold up those that follow.
template <class LookUp>
HWY_INLINE std::size_t list_finds(std::span<const std::uint32_t> wanted, Finds out, LookUp look_up) {
    std::size_t found = 0;
    std::array<std::uint32_t, 64> places;
    for (std::size_t first = 0; first < wanted.size(); first += places.size()) {
        std::uint64_t held = 0;
        for (std::size_t i = std::min(places.size(), wanted.size() - first); i-- > 0;) {
            held = 2 * held + look_up(wanted[first + i], places[i]);
        }
        for (; held != 0; held &= held - 1, ++found) {
            const auto i = static_cast<std::size_t>(std::countr_zero(held));
            out.indexes[found] = static_cast<std::uint32_t>(first + i);
            out.places[found] = places[i];
        }
    }
    return found;
}

std::size_t find_listed(const std::uint32_t* documents, std::span<const std::uint32_t> wanted, Finds out) {
    // Two rounds of comparing with many at once: the last of each eight, then the eight.
    const hn::CappedTag<std::uint32_t, 8> words;
    alignas(32) std::array<std::uint32_t, block_size / 8> lasts;
    for (std::size_t i = 0; i < lasts.size(); ++i) lasts[i] = documents[8 * i + 7];
    const auto count_below = [&](const std::uint32_t* values, std::size_t count, auto limit) HWY_ATTR {
        std::size_t below = 0;
        for (std::size_t i = 0; i < count; i += hn::Lanes(words)) {
            below += hn::CountTrue(words, hn::Lt(hn::LoadU(words, values + i), limit));
        }
        return below;
    };
    return list_finds(wanted, out, [&](std::uint32_t document, std::uint32_t& place) HWY_ATTR {
        const auto limit = hn::Set(words, document);
        const std::size_t eight = 8 * count_below(lasts.data(), lasts.size(), limit);
        place = static_cast<std::uint32_t>(eight + count_below(documents + eight, 8, limit));
        return std::uint64_t{documents[place] == document};
    });
}

std::size_t find_set(std::string_view bits, std::uint32_t base, std::span<const std::uint32_t> wanted, Finds out) {
    std::array<std::uint8_t, max_bit_set_bytes / 8> before;
    std::size_t running = 0;
    for (std::size_t word = 0; 8 * word < bits.size(); ++word) {
        before[word] = static_cast<std::uint8_t>(running);
        running += hwy::PopCount(load<std::uint64_t>(bits.data() + 8 * word));
    }
    return list_finds(wanted, out, [&](std::uint32_t document, std::uint32_t& place) HWY_ATTR {
        const std::uint32_t bit = document - base;
        const std::uint64_t up_to_bit = load<std::uint64_t>(bits.data() + bit / 64 * 8) << (63 - bit % 64);
        place = static_cast<std::uint32_t>(before[bit / 64] + hwy::PopCount(up_to_bit) - 1);
        return up_to_bit >> 63;
    });
}

/// The last bytes of `bits` that make no whole word.
inline std::uint64_t last_word(std::string_view bits) {
    return load<std::uint64_t>(bits.data() + bits.size() / 8 * 8) & ((std::uint64_t{1} << bits.size() % 8 * 8) - 1);
}

std::uint64_t count_common(std::string_view bits, const char* other) {
    const std::size_t whole = bits.size() / 8 * 8;
    std::uint64_t count = hwy::PopCount(last_word(bits) & load<std::uint64_t>(other + whole));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < whole; i += 8) {
        count += hwy::PopCount(load<std::uint64_t>(bits.data() + i) & load<std::uint64_t>(other + i));
    }
    return count;
}

void unite_into(std::string_view bits, char* into) {
    const std::size_t whole = bits.size() / 8 * 8;
    for (std::size_t i = 0; i < whole; i += 8) {
        store(into + i, load<std::uint64_t>(bits.data() + i) | load<std::uint64_t>(into + i));
    }
    store(into + whole, last_word(bits) | load<std::uint64_t>(into + whole));
}

}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(sum_gaps);
HWY_EXPORT(list_bits);
HWY_EXPORT(find_listed);
HWY_EXPORT(find_set);
HWY_EXPORT(count_common);
HWY_EXPORT(unite_into);

void gaps_to_documents(std::uint32_t* values, std::uint32_t previous) {
    HWY_DYNAMIC_DISPATCH(sum_gaps)(values, previous);
}

void bits_to_documents(std::string_view bits, std::uint32_t base, std::uint32_t* documents) {
    HWY_DYNAMIC_DISPATCH(list_bits)(bits, base, documents);
}

std::size_t find_in_documents(const std::uint32_t* documents, std::span<const std::uint32_t> wanted, Finds out) {
    return HWY_DYNAMIC_DISPATCH(find_listed)(documents, wanted, out);
}

std::size_t find_in_bits(std::string_view bits, std::uint32_t base, std::span<const std::uint32_t> wanted, Finds out) {
    return HWY_DYNAMIC_DISPATCH(find_set)(bits, base, wanted, out);
}

std::uint64_t count_common_bits(std::string_view bits, const char* other) {
    return HWY_DYNAMIC_DISPATCH(count_common)(bits, other);
}

void unite_bits(std::string_view bits, char* into) {
    HWY_DYNAMIC_DISPATCH(unite_into)(bits, into);
}

}  // namespace mpindex
#endif
