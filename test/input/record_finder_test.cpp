#include "input/record_finder.hpp"

#include <catch2/catch.hpp>

#include "input/reading.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;
using namespace mpindex::test;

namespace {

std::string found_record(RecordFinder& finder, std::string_view source, std::uint64_t number) {
    std::string record;
    finder.find(source, number, [&](const Document& document, const Dialect&) {
        record = document.record;
        return std::string();
    });
    return record;
}

}  // namespace

TEST_CASE("a record is found again by its place, in any container and any order", "[input]") {
    std::string lines;
    std::string table = "A title\nid,text\n";
    std::string crawl;
    for (int i = 0; i < 30; ++i) {
        const std::string id = "d" + std::to_string(i);
        lines += (i % 7 == 3 ? "{broken\n\n" : "") + json_line(id, std::string(i % 4 == 0 ? 300'000 : 3, 'x'));
        table += id + ",\"red\r\nfox\"\r\n";
        crawl += warc_record("request", "<r>", "GET /") + warc_response("<" + id + ">", "", "<p>" + id);
    }
    const Members members{{"b/t.csv", table}, {"a.txt", "owl"}, {"in.tar", archived({{"l.jsonl", lines}}, "ustar")}};
    const Members files{{"f.jsonl", lines},
                        {"f.jsonl.zst", compressed(lines, "zstd")},
                        {"f.csv", table},
                        {"f.warc.gz", compressed(crawl, "gzip")},
                        {"f.tar.gz", compressed(archived(members, "pax"), "gzip")},
                        {"f.zip", archived(members, "zip")}};
    const TempDir dir;
    Random random(0);
    RecordFinder finder(rereading_mapping({}, {}));
    for (const auto& [name, bytes] : files) {
        CAPTURE(name);
        const fs::path path = dir.write(name, bytes);
        const Reading reading = read_input({path}, {.grain_bytes = 100'000, .stores_records = true});
        REQUIRE(reading.records.size() >= 30);
        finder.open(path, name);
        for (std::size_t i = 0, steps = 0; steps < 20; ++steps, i = (i + random.below(9)) % reading.records.size()) {
            const std::string& place = reading.places[i];
            const std::size_t space = place.find(' ');
            const bool is_same =
                found_record(finder, place.substr(0, space), std::stoull(place.substr(space))) == reading.records[i];
            CAPTURE(place);
            CHECK(is_same);
        }
        CHECK_THROWS_WITH(found_record(finder, name, 999), Catch::Contains(name + ", record 999: there is no such"));
    }
}
