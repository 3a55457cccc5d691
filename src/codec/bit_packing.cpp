#include "codec/bit_packing.hpp"

#include <array>
#include <bit>
#include <utility>

#include "base/buffer.hpp"
#include "codec/lanes.hpp"

namespace mpindex {
namespace {

static_assert(std::endian::native == std::endian::little, "the index format is read and written in place");

constexpr unsigned rows = block_size / 4;

template <unsigned width>
constexpr auto low_bits = static_cast<std::uint32_t>((std::uint64_t{1} << width) - 1);

template <unsigned width>
void pack_width(const std::uint32_t* values, char* out) {
    Lanes word{};
#pragma GCC unroll 32
    for (std::size_t row = 0; row < rows; ++row) {
        const Lanes value = load<Lanes>(values + 4 * row) & low_bits<width>;
        const unsigned used = row * width % 32;
        word |= value << used;
        if (used + width >= 32) {
            out = store(out, word);
            word = used + width > 32 ? value >> (32 - used) : Lanes{};
        }
    }
}

template <unsigned width>
void unpack_width(const char* __restrict in, std::uint32_t* __restrict values) {
#pragma GCC unroll 32
    for (std::size_t row = 0; row < rows; ++row) {
        const char* word = in + row * width / 32 * sizeof(Lanes);
        const unsigned used = row * width % 32;
        Lanes value{};
        if (width > 0) value = load<Lanes>(word) >> used;
        if (used + width > 32) value |= load<Lanes>(word + sizeof(Lanes)) << (32 - used);
        store(reinterpret_cast<char*>(values + 4 * row), value & low_bits<width>);
    }
}

struct WidthCodec {
    void (*pack)(const std::uint32_t*, char*);
    void (*unpack)(const char*, std::uint32_t*);
};

constexpr auto width_codecs = []<unsigned... widths>(std::integer_sequence<unsigned, widths...>) {
    return std::array{WidthCodec{pack_width<widths>, unpack_width<widths>}...};
}(std::make_integer_sequence<unsigned, 33>{});

}  // namespace

char* pack_block(const std::uint32_t* values, unsigned width, char* out) {
    width_codecs[width].pack(values, out);
    return out + packed_bytes(width);
}

const char* unpack_block(const char* in, unsigned width, std::uint32_t* values) {
    width_codecs[width].unpack(in, values);
    return in + packed_bytes(width);
}

}  // namespace mpindex
