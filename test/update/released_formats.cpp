// The indexes in test/fixtures were written by released versions. Never change them, or the corpus below: add a folder
// for a new format version with `test_update "[.write-fixtures]"`.

#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <filesystem>
#include <sstream>

#include "index/format.hpp"
#include "index/manifest.hpp"
#include "mpindex/index.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

/// Long enough for full blocks of postings and positions, with patches, in a slice.
test::Corpus fixture_corpus() {
    test::Corpus corpus;
    for (int i = 0; i < 400; ++i) {
        std::string text = fmt::format("The heron{0} saw {1} otters and the otter{2} saw herons", i % 3, i, i % 17);
        for (int word = 0; word < i % 50 / 49 * 300; ++word) text += " reeds";
        corpus.push_back(
            {fmt::format("doc{}", i), i % 40 == 5 ? "" : text + " saw café", i % 9 == 0 ? "River notes" : ""});
    }
    return corpus;
}

}  // namespace

TEST_CASE("write the fixtures of this format version", "[.write-fixtures]") {
    const fs::path folder = fs::path(MPINDEX_FIXTURES_DIR) / fmt::format("version-{}", format_version);
    REQUIRE_FALSE(fs::exists(folder));
    const test::TempDir dir;
    for (const PostingsLevel level : {PostingsLevel::docs, PostingsLevel::freqs, PostingsLevel::positions}) {
        BuildOptions options;
        options.inputs = {dir.write("corpus.jsonl", test::to_jsonl(fixture_corpus()) + "{\"id\":\n").string()};
        options.analyzer = level == PostingsLevel::freqs ? "whitespace" : "english";
        options.postings = level;
        options.store = level == PostingsLevel::positions;
        options.skip_bad_records = true;
        options.slice_size = 24000;
        options.partitions = 2;
        const fs::path index = folder / std::string(name_of(level));
        CHECK(build_index(index.string(), options).slices == 3);
        delete_documents(index.string(), {"doc0", "doc399"});
        fs::remove(index / build_log_name);
    }
}

TEST_CASE("every index that a release wrote opens whole, and can be searched and merged", "[formats]") {
    test::Corpus corpus = fixture_corpus();
    corpus = {corpus.begin() + 1, corpus.end() - 1};
    int opened = 0;
    for (const fs::path& version : fs::directory_iterator(MPINDEX_FIXTURES_DIR)) {
        if (!fs::is_directory(version)) continue;
        for (const char* level : {"docs", "freqs", "positions"}) {
            const fs::path fixture = version / level;
            CAPTURE(fixture.string());
            const test::TempDir dir;
            const std::string index = (dir.path() / "index").string();
            CHECK(verify_index(fixture.string()).documents == 398);
            test::check_against_naive_index(fixture, corpus);
            CHECK(Index(fixture.string()).search({"otter16 AND 33"}).at(0).id == "doc33");
            CHECK(merge_indexes({fixture.string()}, index).slices == 1);
            test::check_against_naive_index(index, corpus);
            ++opened;
        }
    }
    CHECK(opened >= 3);
}

TEST_CASE("an index that a release wrote takes additions, deletions and a compaction where it lies", "[formats]") {
    const fs::path fixture = fs::path(MPINDEX_FIXTURES_DIR) / "version-1" / GENERATE("docs", "freqs", "positions");
    CAPTURE(fixture.string());
    test::Random random(0);
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    std::filesystem::copy(fixture.native(), index, std::filesystem::copy_options::recursive);
    test::Corpus corpus = fixture_corpus();
    corpus = {corpus.begin() + 1, corpus.end() - 1};
    const auto check = [&] {
        CHECK(verify_index(index).documents == corpus.size());
        test::check_against_naive_index(index, corpus);
    };
    const auto forget = [&](const std::string& id) {
        std::erase_if(corpus, [&](const test::Record& record) { return record.id == id; });
    };

    delete_documents(index, {"doc200"});
    forget("doc200");
    check();

    test::Corpus added = test::random_corpus(random, 60);
    added[7].id = "doc7";
    AddOptions options;
    options.inputs = {dir.write("more.jsonl", test::to_jsonl(added)).string()};
    options.duplicates = Duplicates::last;
    options.slice_size = 24000;
    CHECK(add_documents(index, options).documents_deleted == 1);
    forget("doc7");
    corpus.append_range(added);
    check();

    CHECK(compact_index(index).slices == 1);
    check();
}

// NAME.answers has lines of `$ COMMAND QUERY`, each before what that release printed. It counted deleted documents in
// its statistics, so it was asked about a copy that it had compacted.
TEST_CASE("an index that a release wrote answers as it did in that release", "[formats]") {
    std::vector<std::string> names{"docs", "freqs", "positions", "standard"};
#ifdef MPINDEX_HAS_SNOWBALL
    names.emplace_back("snowball");
#endif
    const fs::path fixture = fs::path(MPINDEX_FIXTURES_DIR) / "version-1" / GENERATE_COPY(from_range(names));
    const std::string released = read_file(fixture.string() + ".answers");
    std::istringstream lines(released);
    std::string answers;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("$ ")) continue;
        const std::size_t space = line.find(' ', 2);
        answers += line + "\n" + test::output_of({line.substr(2, space - 2), fixture.string(), line.substr(space + 1)});
    }
    CHECK(answers == released);
}

// NAME.terms is what `mpindex terms` of that release printed for its index of scripts.jsonl.
TEST_CASE("an index that a release wrote analyses new documents as that release did", "[formats]") {
#ifdef MPINDEX_HAS_SNOWBALL
    const std::string name = GENERATE("standard", "snowball");
#else
    const std::string name = "standard";
#endif
    CAPTURE(name);
    const fs::path fixtures = MPINDEX_FIXTURES_DIR;
    const std::string released_terms = read_file(fixtures / "version-1" / (name + ".terms"));
    CHECK(test::output_of({"terms", (fixtures / "version-1" / name).string()}) == released_terms);

    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    merge_indexes({(fixtures / "version-1" / name).string()}, index);
    AddOptions same_again;
    same_again.inputs = {(fixtures / "scripts.jsonl").string()};
    same_again.duplicates = Duplicates::last;
    CHECK(add_documents(index, same_again).documents_deleted == 13);
    compact_index(index);
    CHECK(test::output_of({"terms", index}) == released_terms);
}
