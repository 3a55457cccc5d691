#include "base/score_text.hpp"

#include <array>
#include <bit>
#include <catch2/catch.hpp>
#include <cstdio>

#include "support/random.hpp"

TEST_CASE("a score is written as printf writes it", "[run]") {
    mpindex::test::Random random(0);
    for (int round = 0; round < 30'000; ++round) {
        // Any bits, usual scores, and those that lie half way between two millionths.
        const auto bits = static_cast<std::uint32_t>(random.below(std::uint64_t{1} << 32));
        const float score = round % 3 == 0   ? std::bit_cast<float>(bits)
                            : round % 3 == 1 ? static_cast<float>(bits) / 1e8F
                                             : static_cast<float>(bits % 4096) / 128;
        std::array<char, mpindex::max_score_bytes + 1> ours{};
        std::array<char, 64> expected{};
        mpindex::put_score(ours.data(), score);
        std::snprintf(expected.data(), expected.size(), "%.6f", double{score});
        if (std::string_view(ours.data()) != expected.data()) FAIL(ours.data() << " should be " << expected.data());
    }
    SUCCEED();
}
