#include "codec/document_sets.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>

#include "base/simd.hpp"
#include "codec/bit_packing.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

using Numbers = std::vector<std::uint32_t>;

/// For each wanted document that the block holds, its index and then its place.
template <class Find>
Numbers finds_of(Find find) {
    std::array<std::uint32_t, block_size> indexes{};
    std::array<std::uint32_t, block_size> places{};
    Numbers pairs;
    for (std::size_t i = 0, found = find(Finds{indexes.data(), places.data()}); i < found; ++i) {
        pairs.insert(pairs.end(), {indexes[i], places[i]});
    }
    return pairs;
}

}  // namespace

TEST_CASE("a block is listed, searched and counted as a scan would, on every SIMD target", "[codec]") {
    for (unsigned round = 0; round < 200; ++round) {
        test::Random random(round);
        const auto base = static_cast<std::uint32_t>(8 * random.below(1 << 27));
        const std::uint64_t widest_gap = 1 + random.below(15);
        Numbers gaps;
        Numbers documents;
        Bytes bits;
        bits.assign(max_bit_set_bytes, 0);
        for (std::uint32_t next = base; documents.size() < block_size; ++next) {
            next += gaps.emplace_back(static_cast<std::uint32_t>(random.below(widest_gap)));
            documents.push_back(next);
            bits[(next - base) / 8] = static_cast<char>(bits[(next - base) / 8] | 1 << next % 8);
        }
        bits.resize((documents.back() - base) / 8 + 1);
        std::fill_n(bits.end(), 8, '\xFF');

        Numbers wanted;
        Numbers expected;
        Bytes wanted_bits;
        wanted_bits.assign(bits.size() + 8, 0);
        const std::uint64_t rarity = 1 + random.below(20);
        for (std::uint32_t document = base; document <= documents.back(); ++document) {
            if (random.below(rarity) > 0) continue;
            if (const auto found = std::ranges::find(documents, document); found != documents.end()) {
                expected.push_back(static_cast<std::uint32_t>(wanted.size()));
                expected.push_back(static_cast<std::uint32_t>(found - documents.begin()));
            }
            wanted.push_back(document);
            char& byte = wanted_bits[(document - base) / 8];
            byte = static_cast<char>(byte | 1 << document % 8);
        }

        for (const std::string& target : simd_targets()) {
            CAPTURE(round, target);
            force_simd_target(target);
            Numbers decoded = gaps;
            gaps_to_documents(decoded.data(), base - 1);
            CHECK(decoded == documents);
            decoded.assign(block_size + 8, 0);
            bits_to_documents(bits.view(), base, decoded.data());
            CHECK(std::ranges::equal(std::span(decoded).first(block_size), documents));

            CHECK(finds_of([&](Finds out) { return find_in_documents(documents.data(), wanted, out); }) == expected);
            CHECK(finds_of([&](Finds out) { return find_in_bits(bits.view(), base, wanted, out); }) == expected);
            CHECK(count_common_bits(bits.view(), wanted_bits.data()) == expected.size() / 2);

            Bytes united;
            united.append(wanted_bits);
            unite_bits(bits.view(), united.data());
            CHECK(count_common_bits(united.view(), united.data()) == block_size + wanted.size() - expected.size() / 2);
        }
    }
    force_simd_target("");
}
