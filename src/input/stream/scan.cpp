#include "input/stream/scan.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "input/stream/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block_bytes = 64;
using ByteTag = hn::CappedTag<std::uint8_t, block_bytes>;

/// A bit for each of the 64 bytes at `block` that, with the bits of `fold` set, equals `byte`.
HWY_INLINE std::uint64_t equal_bits(const char* block, char byte, std::uint8_t fold = 0) {
    const ByteTag tag;
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < block_bytes; i += hn::Lanes(tag)) {
        const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block) + i);
        const auto equal = hn::Eq(hn::Or(bytes, hn::Set(tag, fold)), hn::Set(tag, static_cast<std::uint8_t>(byte)));
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, equal, reinterpret_cast<std::uint8_t*>(&bits));
        all |= bits << i;
    }
    return all;
}

/// The last, partial block of a text, filled up with a byte that no search looks for.
struct TailBlock {
    explicit TailBlock(std::string_view tail) {
        bytes.fill('\xFF');
        tail.copy(bytes.data(), bytes.size());
    }
    std::array<char, block_bytes> bytes;
};

std::size_t count_byte_in(std::string_view text, char byte) {
    std::size_t count = 0;
    std::size_t i = 0;
    for (; i + block_bytes <= text.size(); i += block_bytes) count += hwy::PopCount(equal_bits(&text[i], byte));
    for (; i < text.size(); ++i) count += text[i] == byte ? 1 : 0;
    return count;
}

std::size_t find_any_in(std::string_view text, char a, char b, char c) {
    std::size_t i = 0;
    for (; i + block_bytes <= text.size(); i += block_bytes) {
        const std::uint64_t bits = equal_bits(&text[i], a) | equal_bits(&text[i], b) | equal_bits(&text[i], c);
        if (bits != 0) return i + std::countr_zero(bits);
    }
    while (i < text.size() && text[i] != a && text[i] != b && text[i] != c) ++i;
    return i;
}

HWY_INLINE bool is_doc_name(const char* at) {
    return (at[-1] == '<' || at[-1] == '/') && (at[0] | 0x20) == 'd' && (at[1] | 0x20) == 'o' &&
           (at[2] | 0x20) == 'c' && (at[3] == '>' || at[3] == ' ' || (at[3] >= '\t' && at[3] <= '\r'));
}

std::size_t find_doc_name_in(std::string_view text) {
    std::size_t i = 1;
    for (; i + block_bytes + 3 <= text.size(); i += block_bytes) {
        const char* block = &text[i];
        // `<` and `/` differ only in the bits of 0x13.
        std::uint64_t bits =
            equal_bits(block - 1, '?', 0x13) & equal_bits(block, 'd', 0x20) & equal_bits(block + 2, 'c', 0x20);
        for (; bits != 0; bits &= bits - 1) {
            if (is_doc_name(block + std::countr_zero(bits))) return i + std::countr_zero(bits);
        }
    }
    for (; i + 3 < text.size(); ++i) {
        if (is_doc_name(&text[i])) return i;
    }
    return std::string_view::npos;
}

/// Follows each quote that may open a value to the next such quote or `>`, and returns where those runs end.
/// Adding a bit just after the quote to the mask of all other bytes carries it exactly there.
HWY_INLINE std::uint64_t run_ends(std::uint64_t openers, std::uint64_t stops, std::uint64_t& carry) {
    const std::uint64_t sum = ~stops + (openers << 1 | carry);
    carry = (sum < ~stops ? 1 : 0) | openers >> 63;
    return sum & stops;
}

void find_markup_in(std::string_view page, MarkupBits& bits) {
    const std::size_t blocks = page.size() / block_bytes + 1;
    for (Buffer<std::uint64_t>* words : {&bits.specials, &bits.closers, &bits.doubtful}) {
        words->resize(blocks + 2);
        (*words)[blocks] = (*words)[blocks + 1] = 0;
    }
    std::uint64_t* const specials = bits.specials.data();
    std::uint64_t* const closers = bits.closers.data();
    std::uint64_t* const doubtful = bits.doubtful.data();
    const TailBlock tail(page.substr((blocks - 1) * block_bytes));
    std::uint64_t lead_carry = 0;
    std::uint64_t double_carry = 0;
    std::uint64_t single_carry = 0;
    for (std::size_t i = 0; i < blocks; ++i) {
        const char* block = i + 1 < blocks ? &page[i * block_bytes] : tail.bytes.data();
        const std::uint64_t ends = equal_bits(block, '>');
        const std::uint64_t doubles = equal_bits(block, '"');
        const std::uint64_t singles = equal_bits(block, '\'');
        const std::uint64_t leads = equal_bits(block, '=') | equal_bits(block, ' ') | equal_bits(block, 0x0F, 0x07);
        const std::uint64_t after_lead = leads << 1 | std::exchange(lead_carry, leads >> 63);
        specials[i] = equal_bits(block, '<') | equal_bits(block, '&');
        closers[i] = ends;
        doubtful[i] = ends & (run_ends(doubles & after_lead, doubles | ends, double_carry) |
                              run_ends(singles & after_lead, singles | ends, single_carry));
    }
    const std::uint64_t past_end = std::uint64_t{1} << page.size() % block_bytes;
    specials[blocks - 1] |= past_end;
    closers[blocks - 1] |= past_end;
}

}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(count_byte_in);
HWY_EXPORT(find_any_in);
HWY_EXPORT(find_doc_name_in);
HWY_EXPORT(find_markup_in);

std::size_t count_byte(std::string_view text, char byte) {
    return HWY_DYNAMIC_DISPATCH(count_byte_in)(text, byte);
}

std::size_t find_any(std::string_view text, char a, char b, char c) {
    return HWY_DYNAMIC_DISPATCH(find_any_in)(text, a, b, c);
}

std::size_t find_doc_name(std::string_view text) {
    return HWY_DYNAMIC_DISPATCH(find_doc_name_in)(text);
}

void find_markup(std::string_view page, MarkupBits& bits) {
    HWY_DYNAMIC_DISPATCH(find_markup_in)(page, bits);
}

}  // namespace mpindex
#endif
