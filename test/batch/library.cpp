// What the commands do, done from a program.

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>

#include "mpindex/batch.hpp"
#include "mpindex/build.hpp"
#include "mpindex/export.hpp"
#include "mpindex/printed_id.hpp"
#include "mpindex/report.hpp"
#include "mpindex/statistics.hpp"
#include "support/files.hpp"

using namespace mpindex;

namespace {

struct Collection {
    Collection() {
        BuildOptions options;
        options.inputs = {corpus};
        build_index(folder, options);
    }

    [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
        return dir.write(name, bytes).string();
    }

    test::TempDir dir;
    std::string corpus = file("corpus.jsonl", R"({"id":"a","contents":"red fox"}
{"id":"b","contents":"fox fox"}
{"id":"c\td","contents":"owl"}
)");
    std::string topics = file("topics", "b\tfox\n2\then\n");
    std::string folder = (dir.path() / "index").string();
    std::string output = (dir.path() / "output").string();
};

using LongCall = std::function<void(const Collection&, const Watch&)>;

const std::map<std::string, LongCall> calls_that_write{
    {"run", [](const Collection& c,
               const Watch& watch) { write_run(Index(c.folder), c.topics, c.output, {{.watch = watch}}); }},
    {"export", [](const Collection& c,
                  const Watch& watch) { export_index(c.folder, ExportFormat::ciff, c.output, {.watch = watch}); }},
    {"report", [](const Collection& c, const Watch& watch) { write_report(c.folder, c.output, watch); }},
};

}  // namespace

TEST_CASE("a program runs topics into a file or into its own hands", "[batch]") {
    const Collection small;
    const Index index(small.folder);
    std::vector<std::string> notes;
    RunOptions options;
    options.remove_query = true;
    options.on_note = [&](const std::string& note) { notes.push_back(note); };
    const RunSummary summary = write_run(index, small.topics, small.output, options);
    CHECK(summary.topics == 2);
    CHECK(summary.topics_without_results == 1);
    CHECK(notes == std::vector<std::string>{"topic 2 matches no document"});
    CHECK_THAT(read_file(small.output), Catch::StartsWith("b Q0 a 1 "));

    std::string lines;
    search_topics(index, read_topics(small.topics).topics, options, [&](const Topic& topic, std::span<const Hit> hits) {
        append_run_lines(lines, topic.id, hits, "mpindex");
    });
    CHECK(lines == read_file(small.output));
}

TEST_CASE("a program counts a file of queries, and learns which are bad or have no terms", "[batch]") {
    const Collection small;
    std::string seen;
    count_queries(Index(small.folder), {small.file("q", "x\tfox\n\n(\n...\n")}, {.max_ids = 1},
                  [&](const ListedQuery& query, const QueryCount& answer) {
                      seen += fmt::format("{} {} {} {} {};", query.id, answer.count.documents, answer.count.ids.size(),
                                          answer.has_terms, answer.error.substr(0, 9));
                  });
    CHECK(seen == "x 2 1 true ;3 0 0 true bad query;4 0 0 false ;");
}

TEST_CASE("a program reads statistics, and ids as they are printed", "[batch]") {
    const Collection small;
    CHECK(exact_id(Index(small.folder), R"(c\td)") == "c\td");
    CHECK(exact_id(Index(small.folder), R"(e\tf)") == R"(e\tf)");
    delete_documents(small.folder, {"a"});
    const Statistics statistics = read_statistics(small.folder);
    CHECK(std::tuple(statistics.records, statistics.documents, statistics.deleted) == std::tuple(3U, 2U, 1U));
    CHECK(std::tuple(statistics.terms, statistics.tokens, statistics.postings) == std::tuple(2U, 3U, 2U));
}

TEST_CASE("the library's outputs have the commands' guard", "[batch]") {
    Collection small;
    for (const auto& [name, call] : calls_that_write) {
        CAPTURE(name);
        for (const std::string& precious : {small.corpus, small.folder + "/manifest.json"}) {
            small.output = precious;
            CHECK_THROWS_AS(call(small, {}), UsageError);
        }
    }
}

TEST_CASE("a long call can be stopped, passes on a callback's exception, and then leaves no file", "[batch]") {
    struct Own {};
    const Collection small;
    std::map<std::string, LongCall> calls = calls_that_write;
    calls["statistics"] = [](const Collection& c, const Watch& watch) { (void)read_statistics(c.folder, watch); };
    calls["count"] = [](const Collection& c, const Watch& watch) {
        count_queries(Index(c.folder), {c.topics}, {.watch = watch}, [](const ListedQuery&, const QueryCount&) {});
    };
    for (const auto& [name, call] : calls) {
        CAPTURE(name);
        std::stop_source source;
        CHECK_THROWS_AS(call(small, {[&](const Progress&) { source.request_stop(); }, source.get_token()}), Cancelled);
        CHECK_THROWS_AS(call(small, {[](const Progress&) { throw Own(); }}), Own);
        CHECK(std::distance(fs::directory_iterator(small.dir.path()), {}) == 3);
    }
}
