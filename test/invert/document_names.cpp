#include "index/document_names.hpp"

#include <fmt/core.h>

#include "index/format.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

/// Checks that the ids come back at every stride, and returns the size of their block.
std::size_t round_trip(const std::vector<std::string>& ids) {
    CAPTURE(ids);
    NameEncoder encoder;
    for (std::size_t row = 0; row < ids.size(); ++row) encoder.add(ids[row], "a.tsv", 7 + row);
    Bytes block;
    encoder.finish(block);
    const char* at = block.data();
    const std::string_view names = get_string(at);
    NameCursor cursor;
    for (std::uint32_t stride = 1; stride <= ids.size(); ++stride) {
        cursor.open(names, 100);
        for (std::size_t row = stride - 1; row < ids.size(); row += stride) {
            cursor.next(stride);
            REQUIRE(cursor.id() == ids[row]);
            REQUIRE(cursor.source() == "a.tsv");
            REQUIRE(cursor.record() == 107 + row);
        }
    }
    return names.size();
}

std::vector<std::string> counting_ids(fmt::format_string<int&> pattern, int first) {
    std::vector<std::string> ids;
    for (int number = first; ids.size() < max_block_documents; ++number) ids.push_back(fmt::format(pattern, number));
    return ids;
}

}  // namespace

TEST_CASE("ids that count upwards take the room of the first", "[names]") {
    CHECK(round_trip(counting_ids("{}", 1990)) == round_trip({"1990"}));
    CHECK(round_trip(counting_ids("doc-{:06}", 99'980)) == round_trip({"doc-099980"}));
    CHECK(round_trip(counting_ids("9{:030}", 0)) == round_trip({"9" + std::string(30, '0')}));
}

TEST_CASE("ids that only nearly count upwards come back", "[names]") {
    round_trip(counting_ids("{}", 985));
    round_trip(counting_ids("{:x}", 0x100));
    round_trip(counting_ids("{}a", 10));
    for (const std::vector<std::string>& ids : std::vector<std::vector<std::string>>{
             {"9", "0"}, {"9", ":"}, {"/", "0"}, {"a9", "b0"}, {"/9", "00"}, {"a1", "b2"}, {"1", "2", "4"}, {"x"}}) {
        round_trip(ids);
    }
}
