#include <catch2/catch.hpp>

#include "batch/sliced_index.hpp"
#include "mpindex/index.hpp"

using namespace mpindex;

TEST_CASE("a search of any kind ends at whichever checkpoint throws, and the next is whole", "[checkpoint]") {
    const test::SlicedIndex sliced(3, 2);
    const Index index(sliced.folder);
    for (const Query& query : std::vector<Query>{{"w1 w2"},
                                                 {"w1 AND w2"},
                                                 {"\"w0 w1\""},
                                                 {"w*1"},
                                                 {"size:>3"},
                                                 {" w", Syntax::exact},
                                                 {"e w1 w", Syntax::exact}}) {
        CAPTURE(query.text);
        std::size_t passed = 0;
        std::size_t allowed = SIZE_MAX;
        const Scope scope{.checkpoint = [&] {
            if (passed++ == allowed) throw Cancelled();
        }};
        const auto ask = [&] {
            passed = 0;
            return std::pair(index.count(query, 0, scope), index.search(query, {.scope = scope}));
        };
        const auto expected = std::pair(index.count(query), index.search(query));
        REQUIRE(ask() == expected);
        const std::size_t checkpoints = passed;
        CHECK(checkpoints >= index.stats().slices);
        for (allowed = 0; allowed < checkpoints; ++allowed) CHECK_THROWS_AS(ask(), Cancelled);
        CHECK(ask() == expected);
    }
}
