#include <array>
#include <catch2/catch.hpp>

#include "invert/batch.hpp"
#include "mpindex/error.hpp"

using namespace mpindex;

namespace {

bool add_copies(Batch& batch, std::string_view part, std::size_t copies) {
    std::string text;
    while (copies-- > 0) text += part;
    return batch.add({std::array<std::string_view, 2>{text, "fox"}});
}

}  // namespace

TEST_CASE("the tokens of text without spaces count against the memory of a batch", "[invert]") {
    // Each part gives three tokens, and nothing in it lets the scanner cut.
    const std::string part = GENERATE("\uFDFA", "แมวกินปลา", "🦊🦉🦦");
    CAPTURE(part);
    const IndexSettings settings{make_analyzer_settings("standard")};
    Batch batch(settings, 1 << 20);
    CHECK_THROWS_AS(add_copies(batch, part, 25'000), MemoryTooSmall);

    Batch shared(settings, 1 << 20);
    REQUIRE(add_copies(shared, part, 12'000));
    CHECK_FALSE(add_copies(shared, part, 12'000));
    CHECK(shared.documents() == 1);
    CHECK(shared.stats(0, 0).length > 3 * 12'000);
}
