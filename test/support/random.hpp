#pragma once

#include <catch2/catch.hpp>
#include <cstdint>
#include <random>

namespace mpindex::test {

/// The random numbers of one round of a property test. `--rng-seed N` gives other rounds; a failure prints both.
class Random {
public:
    explicit Random(unsigned round)
        : engine_((std::uint64_t{Catch::rngSeed()} << 32) + round),
          note_(Catch::MessageBuilder("seed", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info)
                << "--rng-seed " << Catch::rngSeed() << ", round " << round) {}

    /// A number in [0, bound).
    std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
    bool one_in(std::uint64_t odds) { return below(odds) == 0; }

    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(std::size(items))];
    }

private:
    std::mt19937_64 engine_;
    Catch::ScopedMessage note_;
};

}  // namespace mpindex::test
