#include <catch2/catch.hpp>

#include "invert/blob.hpp"
#include "support/files.hpp"

using namespace mpindex;

TEST_CASE("dropping one group of blobs frees its memory, while the blobs kept between them stay", "[invert]") {
    const test::TempDir dir;
    BlobStore store(80 << 20, dir.path());
    const auto bytes_for = [](std::size_t number) { return std::string(1'000'000, static_cast<char>(number)); };
    std::array<std::vector<Blob>, 2> groups;
    for (std::size_t i = 0; store.spilled_bytes() == 0; ++i) groups[i % 2].push_back(store.keep(bytes_for(i), i % 2));
    REQUIRE(groups[1].size() == 40);

    groups[0].clear();
    const std::uint64_t spilled = store.spilled_bytes();
    while (groups[0].size() < 40) groups[0].push_back(store.keep(bytes_for(0), 0));
    CHECK(store.spilled_bytes() == spilled);
    for (std::size_t i = 0; i < groups[1].size(); ++i) {
        CHECK((std::string_view(groups[1][i].memory.get(), groups[1][i].size) == bytes_for(2 * i + 1)));
    }
}
