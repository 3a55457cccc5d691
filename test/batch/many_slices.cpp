// An index of more files than a process may open or map.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "batch/sliced_index.hpp"
#include "mpindex/index.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

/// Runs every command on a sliced index under limits, and on the same documents in one slice without.
void check_every_command(std::size_t slices, std::uint32_t partitions, const std::string& limits) {
    const test::SlicedIndex sliced(slices, partitions);
    REQUIRE(Index(sliced.folder).stats().slices >= slices * 9 / 10);
    const std::string whole = sliced.build_whole();
    const auto limited = [&](test::Words command) {
        CAPTURE(command);
        command.insert(command.begin() + 1, sliced.folder);
        command = test::mpindex_command(command);
        command.insert(command.begin(), {"sh", "-c", limits + R"(; exec "$@")", "sh"});
        const test::Outcome outcome = test::Process(command).wait();
        INFO(outcome.err);
        CHECK(outcome.status == 0);
        return outcome.out;
    };
    const auto plain = [&](test::Words command) {
        command.insert(command.begin() + 1, whole);
        return test::output_of(command);
    };
    const auto check_same = [&](const test::Words& command) {
        CAPTURE(command);
        const std::string expected = plain(command);
        REQUIRE(!expected.empty());
        CHECK((limited(command) == expected));
    };

    {
        test::OpenCounter counter(sliced.folder);
        check_same({"search", "w1", "w5"});
        CHECK(counter.take_files() <= 4 * slices);
        check_same({"get", fmt::format("d{}", sliced.documents - 1)});
        CHECK(counter.take_files() <= slices + 3);
    }
    const std::string topics = sliced.dir.write("topics", "1\tthe w0 w1 w0\n2\tw7 only9\n").string();
    for (const test::Words& command : std::vector<test::Words>{
             {"search", "w3* only1*", "--snippets", "--threads", "3"},
             {"count", "\"w0 w1\"", "--by", "colour"},
             {"count", "--exact", "e w1"},
             {"match", "w3", "--json"},
             {"run", topics, "-o", "-", "--model", "cosine"},
             {"overlap", topics, "--min-words", "3"},
             {"postings", "w9", "--field", "title"},
             {"terms", "--field", "text"},
             {"export", "--to", "hadoop", "--field", "title", "-o", "-"},
         }) {
        check_same(command);
    }
    CHECK(limited({"stats"}).contains("documents"));
    limited({"report", "-o", (sliced.dir.path() / "report.html").string()});
    limited({"verify"});

    const std::string more = sliced.dir.write("more.jsonl", R"({"id":"d5","title":"w1","text":"w5 w5"})").string();
    for (const test::Words& change : std::vector<test::Words>{
             {"delete", "d1", "d40"}, {"add", more, "--duplicates", "last", "--slice-size", "4K"}, {"compact"}}) {
        plain(change);
        limited(change);
        check_same({"search", "w1", "w5"});
    }
    limited({"merge", "-o", sliced.folder + "-merged"});
}

}  // namespace

TEST_CASE("every command works on an index of more files than may be open or mapped", "[files]") {
    check_every_command(40, 4, "ulimit -n 32; export MPINDEX_MAPPED_FILES=24");
}

// It writes 128,000 files, so it runs only when named.
TEST_CASE("every command works on 1,000 slices of 128 segments", "[.][huge]") {
    check_every_command(1000, 128, "ulimit -n 256");
}
