#include "pipeline/schedule.hpp"

#include <catch2/catch.hpp>

using namespace mpindex;

namespace {

/// The sizes in GiB of the slices that so many units of 1 GiB are cut into.
std::vector<std::uint64_t> slice_sizes(std::size_t count, std::uint64_t slice_gibibytes = 0) {
    const std::vector<UnitSummary> units(count, {UnitKind::files, 1 << 30, 1 << 30});
    std::vector<std::uint64_t> sizes;
    for (const Part& part : plan_slices(units, slice_gibibytes << 30, 0).parts)
        sizes.push_back(part.end_unit - part.begin.unit);
    return sizes;
}

}  // namespace

TEST_CASE("a default slice is at most a twenty-fourth of what is left, from 64 GiB down to 4", "[schedule]") {
    const std::vector<std::uint64_t> sizes = slice_sizes(4096);
    CHECK(sizes.front() == 64);
    CHECK(sizes.size() < 140);
    std::uint64_t left = 4096;
    for (const std::uint64_t size : sizes) {
        CHECK(size <= std::max<std::uint64_t>(left / 24, 4));
        CHECK(size >= std::min<std::uint64_t>(left, 4));
        left -= size;
    }
    CHECK(left == 0);
}

TEST_CASE("below 512 GiB of input, only the last default slice is smaller than 8 GiB", "[schedule]") {
    CHECK(slice_sizes(20) == std::vector<std::uint64_t>{8, 8, 4});
    const std::vector<std::uint64_t> sizes = slice_sizes(511);
    CHECK(*std::min_element(sizes.begin(), sizes.end() - 1) == 8);
}

TEST_CASE("a slice size that is given holds to the end", "[schedule]") {
    CHECK(slice_sizes(4096, 64) == std::vector<std::uint64_t>(64, 64));
}
