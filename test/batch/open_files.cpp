// Which files a reader opens and maps, and what it does when they change under it.

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <fstream>
#include <future>

#include "batch/sliced_index.hpp"
#include "index/index_reader.hpp"
#include "mpindex/export.hpp"
#include "mpindex/index.hpp"
#include "mpindex/matches.hpp"

using namespace mpindex;

namespace {

struct MappingLimit {
    explicit MappingLimit(std::size_t most) : before(limit_mapped_files(most)) {}
    MappingLimit(const MappingLimit&) = delete;
    MappingLimit& operator=(const MappingLimit&) = delete;
    ~MappingLimit() { limit_mapped_files(before); }

    std::size_t before;
};

std::size_t mappings_named(std::string_view part) {
    std::ifstream maps("/proc/self/maps");
    std::size_t count = 0;
    for (std::string line; std::getline(maps, line);) count += line.contains(part) ? 1 : 0;
    return count;
}

/// Reads something of every kind.
std::string survey_of(const Index& index) {
    std::string text;
    for (const char* query : {"w1 w7", "\"w0 w1\"", "w1* AND colour:c2", "size:>7 -w0"}) {
        for (const Hit& hit : index.search({query}, {.k = 20})) {
            text += fmt::format("{} {} {}\n", hit.id, hit.score, index.text(hit.document));
        }
        for (const ValueCount& count : index.count_by({query}, "colour")) {
            text += fmt::format("{} {}\n", count.value, count.documents);
        }
    }
    index.terms("", [&](const TermCounts& term) { text += fmt::format("{} {}\n", term.term, term.documents); }, "text");
    return text;
}

std::vector<fs::path> segment_paths(const std::string& folder) {
    std::vector<fs::path> paths;
    const Manifest manifest = read_manifest(folder);
    for (const auto& [slice, range] : manifest.segments())
        paths.push_back(fs::path(folder) / slice->name() / segment_name(range));
    return paths;
}

}  // namespace

TEST_CASE("opening an index opens none of its segments", "[files]") {
    const test::SlicedIndex sliced(4, 4);
    delete_documents(sliced.folder, {"d1"});
    test::OpenCounter opens(sliced.folder);
    const Index index(sliced.folder);
    CHECK(index.stats().documents == sliced.documents - 1);
    CHECK(opens.take().empty());
    CHECK(index.count({"text:the"}).documents == sliced.documents - 1);
    CHECK(opens.take().size() == index.stats().slices);
}

TEST_CASE("threads that share a few mappings get the answers that many give", "[files]") {
    const test::SlicedIndex sliced(6, 8);
    const std::string expected = survey_of(Index(sliced.build_whole()));
    const MappingLimit limit(5);
    const Index index(sliced.folder);
    std::vector<std::future<std::string>> answers;
    while (answers.size() < 3) answers.push_back(std::async(std::launch::async, survey_of, std::cref(index)));
    for (auto& answer : answers) CHECK(answer.get() == expected);
    CHECK(mappings_named(sliced.folder) == 5);
    // The stand-ins of neighbours join, so they do not count against the system's limit one by one.
    CHECK(mappings_named("mpindex-unmapped") < segment_paths(sliced.folder).size() - 10);
}

TEST_CASE("a reader keeps its index when the folder is moved", "[files]") {
    const test::SlicedIndex sliced(2, 4);
    const std::string expected = survey_of(Index(sliced.folder));
    const Index index(sliced.folder);
    fs::rename(sliced.folder, sliced.folder + "-old");
    CHECK(survey_of(index) == expected);
}

TEST_CASE("a file that is cut, overwritten or removed under a reader is an error that names it", "[files]") {
    const std::map<std::string, std::function<void(const fs::path&)>> harms{
        {"emptied", [](const fs::path& path) { fs::resize_file(path, 0); }},
        {"cut within a page", [](const fs::path& path) { fs::resize_file(path, fs::file_size(path) - 9); }},
        {"overwritten", [](const fs::path& path) { write_file(path, std::string(fs::file_size(path), 'x')); }},
        {"removed", [](const fs::path& path) { fs::remove(path); }},
    };
    const test::SlicedIndex sliced(3, 2);
    const fs::path victim = segment_paths(sliced.folder).at(3);
    const std::string bytes = read_file(victim);
    for (const auto& [name, harm] : harms) {
        for (const std::string state : {"unopened", "mapped", "unmapped"}) {
            CAPTURE(name, state);
            const MappingLimit limit(state == "unmapped" ? 2 : 100);
            const Index index(sliced.folder);
            const std::string before = state == "unopened" ? "" : survey_of(index);
            harm(victim);
            if (name == "removed" && state == "mapped") {
                CHECK(survey_of(index) == before);
            } else {
                CHECK_THROWS_MATCHES(survey_of(index), CorruptFile,
                                     Catch::Predicate<CorruptFile>([&](const CorruptFile& error) {
                                         return std::string_view(error.what()).contains(victim.native());
                                     }));
            }
            write_file(victim, bytes);
        }
    }
}

TEST_CASE("a file that is cut in the middle of a read is an error too", "[files]") {
    const test::SlicedIndex sliced(1, 1);
    const IndexReader index(sliced.folder);
    const SegmentFile& segment = index.slices()[0].segment(0);
    const volatile char* const byte = segment.read(Section::terms, 0, 1);
    fs::resize_file(segment.path(), 0);
    for (int again = 0; again < 2; ++again) {
        CHECK_THROWS_WITH(trapped([&] { return *byte; }), Catch::Contains("segment-000 is damaged: it was cut"));
    }
}

TEST_CASE("a file that is cut after a call's last look at it still fails the call", "[files]") {
    const test::SlicedIndex sliced(1, 1);
    const fs::path victim = segment_paths(sliced.folder).front();
    const std::string bytes = read_file(victim);
    // The rest of the last page then reads as zeros, without a fault.
    const auto cut = [&] { fs::resize_file(victim, bytes.size() - 1); };
    const std::map<std::string, std::function<void(const Index&)>> calls{
        {"match", [&](const Index& index) { visit_matches(index, {"only0"}, [&](const Match&) { cut(); }); }},
        {"postings", [&](const Index& index) { index.postings("only0", [&](const Posting&) { cut(); }, "text"); }},
    };
    for (const auto& [name, call] : calls) {
        CAPTURE(name);
        CHECK_THROWS_WITH(call(Index(sliced.folder)), Catch::Contains("is damaged: it was cut"));
        write_file(victim, bytes);
    }

    const fs::path output = sliced.dir.path() / "export.txt";
    ExportOptions options;
    options.watch.on_progress = [&](const Progress&) { cut(); };
    CHECK_THROWS_AS(export_index(sliced.folder, ExportFormat::hadoop, output.string(), options), CorruptFile);
    CHECK(!fs::exists(output));
}

TEST_CASE("a search opens a few files of each slice, and finding a document about one", "[files]") {
    const test::SlicedIndex sliced(12, 32);
    delete_documents(sliced.folder, {"d1", "d100"});
    const std::size_t slices = Index(sliced.folder).stats().slices;
    REQUIRE(slices >= 10);
    test::OpenCounter counter(sliced.folder);
    CHECK(Index(sliced.folder).search({"w1 w5"}).size() == 10);
    CHECK(counter.take_files() <= 4 * slices);

    const Index index(sliced.folder);
    const std::string last = std::to_string(sliced.documents - 1);
    CHECK(index.text(index.find("d" + last).value_or(0)).ends_with("only" + last));
    CHECK(counter.take_files() <= slices + 2);
}

TEST_CASE("a reader keeps its view while others compact, and a later writer clears what it held", "[files]") {
    const test::SlicedIndex sliced(4, 4);
    delete_documents(sliced.folder, {"d1"});
    const std::string expected = survey_of(Index(sliced.folder));
    const std::vector<fs::path> old_segments = segment_paths(sliced.folder);
    {
        const Index reader(sliced.folder);
        delete_documents(sliced.folder, {"d2"});
        compact_index(sliced.folder);
        delete_documents(sliced.folder, {"d3"});
        const std::vector<fs::path> unread = segment_paths(sliced.folder);
        compact_index(sliced.folder);
        CHECK(Index(sliced.folder).stats().slices == 1);
        CHECK(std::ranges::none_of(unread, [](const fs::path& path) { return fs::exists(path); }));
        CHECK(survey_of(reader) == expected);
    }
    compact_index(sliced.folder);
    CHECK(std::ranges::none_of(old_segments, [](const fs::path& path) { return fs::exists(path); }));
    CHECK(!fs::exists(fs::path(sliced.folder) / resume_name));
}
