#include <catch2/catch.hpp>

#include "mpindex/build.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"

using namespace mpindex;
using Catch::Contains;

TEST_CASE("a cut shard passes any limit on errors, even in a slice that was finished without one", "[intake]") {
    const test::TempDir dir;
    dir.write("c/a.jsonl.gz", "\x1F\x8B\x08");
    dir.write("c/b.tsv", "d\tfox\nd\towl\n");
    const std::string index = (dir.path() / "index").string();
    BuildOptions options;
    options.inputs = {(dir.path() / "c").string()};
    options.skip_bad_records = true;
    CHECK_THROWS_WITH(build_index(index, options), Contains("--duplicates"));

    options.duplicates = Duplicates::first;
    options.max_errors = 100;
    CHECK_THROWS_WITH(build_index(index, options), Contains("a.jsonl.gz") && Contains("--max-errors"));
    options.max_errors = UINT64_MAX;
    const JobSummary summary = build_index(index, options);
    CHECK(summary.slices_kept == 1);
    CHECK(summary.skipped.at("damaged or truncated file") == 1);
}

TEST_CASE("a file that changes after it was read stops the commit", "[intake]") {
    const test::TempDir dir;
    BuildOptions options;
    options.inputs = {dir.write("a.tsv", "d\tfox\n").string()};
    options.on_progress = [&](const Progress& progress) {
        if (progress.documents == 1) dir.write("a.tsv", "d\tfox\ne\towl\n");
    };
    CHECK_THROWS_WITH(build_index((dir.path() / "index").string(), options), Contains("a.tsv changed"));
    CHECK_THROWS_WITH(Index((dir.path() / "index").string()), Contains("unfinished"));
}

TEST_CASE("records of an added folder replace those of that folder alone, and whole files any of their path",
          "[intake]") {
    const test::TempDir dir;
    for (const std::string month : {"jan", "feb"}) {
        dir.write(month + "/p.jsonl", R"({"text":")" + month + "\"}\n");
        dir.write(month + "/note.txt", "note of " + month);
    }
    const std::string index = (dir.path() / "index").string();
    BuildOptions options;
    options.duplicates = Duplicates::last;
    options.inputs = {(dir.path() / "jan").string()};
    build_index(index, options);
    for (const char* const month : {"feb", "feb", "jan"}) {
        options.inputs = {(dir.path() / month).string()};
        CHECK(add_documents(index, options).documents == 3);
    }
    for (const char* const id : {"note.txt", "p.jsonl:1", "feb/p.jsonl:1"}) CHECK(Index(index).find(id));
}
