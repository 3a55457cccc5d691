#include "base/simd.hpp"
#include "codec/front_coding.hpp"
#include "codec/length_code.hpp"
#include "codec/patched_block.hpp"
#include "codec/tail_block.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

using Block = std::array<std::uint32_t, block_size>;

Block random_block(test::Random& random, unsigned width) {
    Block values{};
    const auto usual_width = random.below(width + 1);
    for (std::uint32_t& value : values) {
        value = static_cast<std::uint32_t>(random.below(std::uint64_t{1} << (random.one_in(12) ? width : usual_width)));
    }
    return values;
}

/// The layout as docs/index-format.md states it, one bit at a time.
std::string packed_bit_by_bit(const Block& values, unsigned width) {
    std::string bytes(packed_bytes(width), '\0');
    for (std::size_t i = 0; i < block_size; ++i) {
        for (unsigned bit = 0; bit < width; ++bit) {
            const std::size_t in_lane = i / 4 * width + bit;
            char& byte = bytes[in_lane / 32 * 16 + i % 4 * 4 + in_lane % 32 / 8];
            byte = static_cast<char>(byte | (values[i] >> bit & 1) << in_lane % 8);
        }
    }
    return bytes;
}

}  // namespace

TEST_CASE("a block of any width is packed as documented, and comes back", "[codec]") {
    const unsigned width = GENERATE(range(0U, 33U));
    test::Random random(width);
    const Block values = random_block(random, width);
    std::string bytes(packed_bytes(width), '\0');
    pack_block(values.data(), width, bytes.data());
    CHECK(bytes == packed_bit_by_bit(values, width));
    Block back{};
    unpack_block(bytes.data(), width, back.data());
    CHECK(back == values);
}

TEST_CASE("a patched block comes back, is no larger than a plain one, and is the same on every SIMD target",
          "[codec]") {
    const unsigned round = GENERATE(range(0U, 200U));
    test::Random random(round);
    const Block values = random_block(random, round % 33);
    std::string first;
    for (const std::string& target : simd_targets()) {
        force_simd_target(target);
        std::string bytes(patched_block_room, '\0');
        bytes.resize(static_cast<std::size_t>(put_patched_block(values.data(), bytes.data()) - bytes.data()));
        if (first.empty()) first = bytes;
        CHECK(bytes == first);
    }
    force_simd_target("");
    CHECK(first.size() <= 2 + packed_bytes(std::bit_width(std::ranges::max(values))));
    Block back{};
    CHECK(get_patched_block(first.data(), back.data()) == first.data() + first.size());
    CHECK(back == values);
}

TEST_CASE("every way of writing and reading a varint agrees", "[codec]") {
    const unsigned bits = GENERATE(range(0U, 64U));
    for (const std::uint64_t value : {(std::uint64_t{1} << bits) - 1, std::uint64_t{1} << bits}) {
        std::array<char, 16> plain{};
        std::array<char, 16> mixed{};
        const std::string_view code(plain.data(), put_varint(plain.data(), value));
        CHECK(std::string_view(mixed.data(), put_mixed_varint(mixed.data(), value)) == code);
        const char* at = code.data();
        CHECK(get_varint_if(false, at) == 0);
        CHECK(get_varint_if(true, at) == value);
        CHECK(at - code.data() == std::ssize(code));
    }
    std::array<char, 2> known{};
    put_varint(known.data(), 300);
    CHECK(known == std::array{'\xAC', '\x02'});
}

TEST_CASE("front-coded texts come back", "[codec]") {
    test::Random random(0);
    std::vector<std::string> texts{""};
    FrontCoder coder;
    Bytes coded;
    for (int i = 0; i < 500; ++i) {
        texts.push_back(texts.back().substr(0, random.below(60)) +
                        std::string(random.below(40), static_cast<char>(random.below(3))));
        coder.append(coded, texts.back());
    }
    Bytes text(0);
    const char* at = coded.data();
    for (const std::string& expected : std::span(texts).subspan(1)) {
        get_front_coded(at, text);
        REQUIRE(text.view() == expected);
    }
}

TEST_CASE("patches are narrow where two high bits suffice, and are written as documented", "[codec]") {
    const auto code_of = [](const Block& values) {
        std::string bytes(patched_block_room, '\0');
        bytes.resize(static_cast<std::size_t>(put_patched_block(values.data(), bytes.data()) - bytes.data()));
        return bytes;
    };
    using namespace std::string_literals;
    Block values{};
    CHECK(code_of(values) == "\0\0"s);
    values[5] = 1;
    CHECK(code_of(values) == "\0\x81\x05\x05"s);
    values[6] = 2;
    CHECK(code_of(values) == "\0\x81\x05\x86"s);
    values[7] = 3;
    CHECK(code_of(values) == "\0\x82\x05\x07\x86\x87"s);
    values[7] = 4;
    CHECK(code_of(values) == "\0\x03\x05\x01\x06\x02\x07\x04"s);
}

TEST_CASE("a patched block with any number of large values comes back, and is no larger than a plain one", "[codec]") {
    const unsigned width = GENERATE(2U, 3U, 9U, 32U);
    test::Random random(width);
    for (std::size_t large = 1; large <= block_size; ++large) {
        Block values{};
        const bool are_all_highest = random.one_in(2);
        for (std::size_t i = 0; i < large; ++i) {
            const auto high = static_cast<std::uint32_t>(are_all_highest ? 3 : 1 + random.below(3));
            values[random.below(block_size)] = high << (width - 2);
        }
        std::string bytes(patched_block_room, '\0');
        const char* const end = put_patched_block(values.data(), bytes.data());
        REQUIRE(end <= bytes.data() + 2 + packed_bytes(width));
        REQUIRE(end == bytes.data() + patched_block_bytes(bytes.data()));
        Block back{};
        get_patched_block(bytes.data(), back.data());
        REQUIRE(back == values);
    }
}

TEST_CASE("a tail of any width and length comes back, in no more bytes than varints take", "[codec]") {
    const unsigned width = GENERATE(range(0U, 33U));
    test::Random random(width);
    for (std::size_t count = 0; count < block_size; ++count) {
        const Block block = random_block(random, width);
        const std::span values = std::span(block).first(count);
        std::array<char, block_size * max_varint_bytes> bytes{};
        const char* const varints_end = put_varints(values, bytes.data() + 1);
        REQUIRE(put_tail_block(values, bytes.data()) <= varints_end);
        REQUIRE(is_tail_block(bytes.data()));
        std::vector<std::uint32_t> back(count);
        get_tail_block(bytes.data(), back);
        REQUIRE(std::ranges::equal(back, values));
    }
    std::array<char, 16> known{};
    CHECK(std::string_view(known.data(), put_tail_block(std::array{1U, 2U, 7U}, known.data())) == "\x83\xD1\x01");
}
