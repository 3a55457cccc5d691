// The indexes in test/fixtures were written by released versions. Never change them: add a folder for a new format
// version with `test_update "[.write-fixtures]"`.

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <filesystem>
#include <sstream>

#include "index/format.hpp"
#include "mpindex/index.hpp"
#include "oracle/naive_index.hpp"
#include "update/fixture_recipes.hpp"

using namespace mpindex;

namespace {

fs::path fixtures_of(std::uint32_t version) {
    return fs::path(MPINDEX_FIXTURES_DIR) / fmt::format("version-{}", version);
}

/// The manifest names the input's folder and the release of ICU, and so is left out.
std::map<std::string, std::uint64_t> slice_files(const fs::path& index) {
    auto files = test::index_files(index);
    std::erase_if(files, [](const auto& file) { return !file.first.starts_with("slice-"); });
    return files;
}

}  // namespace

TEST_CASE("write the fixtures of this format version", "[.write-fixtures]") {
    const fs::path folder = fixtures_of(format_version);
    REQUIRE_FALSE(fs::exists(folder));
    for (const test::FixtureRecipe& recipe : test::fixture_recipes()) {
        recipe.build(folder / recipe.name);
        File::create(folder / (recipe.name + ".answers"))
            .write(test::answers_to(recipe.questions, folder / recipe.name));
    }
}

TEST_CASE("every index that a release wrote opens whole, and can be merged", "[formats]") {
    const std::uint32_t version = GENERATE(range(1U, format_version + 1));
    const auto recipes = test::fixture_recipes();
    for (const test::FixtureRecipe& recipe : version == 1 ? recipes.first(3) : recipes) {
        const fs::path fixture = fixtures_of(version) / recipe.name;
        CAPTURE(fixture.string());
        const test::Corpus corpus = recipe.live_documents();
        CHECK(verify_index(fixture.string()).documents == corpus.size());
        test::check_against_naive_index(fixture, corpus);
        const test::TempDir dir;
        const std::string index = (dir.path() / "index").string();
        CHECK(merge_indexes({fixture.string()}, index).slices == 1);
        test::check_against_naive_index(index, corpus);
    }
}

TEST_CASE("a build gives the bytes of this format version's fixtures", "[formats]") {
    for (const test::FixtureRecipe& recipe : test::fixture_recipes()) {
        if (!recipe.has_fixed_bytes) continue;
        CAPTURE(recipe.name);
        const test::TempDir dir;
        recipe.build(dir.path() / "index");
        const auto files = slice_files(dir.path() / "index");
        CHECK(files.size() > 2);
        CHECK(files == slice_files(fixtures_of(format_version) / recipe.name));
    }
}

TEST_CASE("an index that a release wrote takes additions, deletions and a compaction where it lies", "[formats]") {
    const test::FixtureRecipe& recipe = test::fixture_recipes()[GENERATE(0U, 1U, 2U)];
    const fs::path fixture = fixtures_of(GENERATE(range(1U, format_version + 1))) / recipe.name;
    CAPTURE(fixture.string());
    test::Random random(0);
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    std::filesystem::copy(fixture.native(), index, std::filesystem::copy_options::recursive);
    test::Corpus corpus = recipe.live_documents();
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

// NAME.answers has lines of `$ COMMAND QUERY`, each before what that release printed. Release 0.1.0 counted deleted
// documents in its statistics, so it was asked about a copy that it had compacted.
TEST_CASE("an index that a release wrote answers as it did in that release", "[formats]") {
    std::vector<fs::path> fixtures;
    for (const char* name : {"docs", "freqs", "positions", "standard"}) fixtures.push_back(fixtures_of(1) / name);
#ifdef MPINDEX_HAS_SNOWBALL
    fixtures.push_back(fixtures_of(1) / "snowball");
#endif
    for (const test::FixtureRecipe& recipe : test::fixture_recipes()) fixtures.push_back(fixtures_of(2) / recipe.name);
    for (const fs::path& fixture : fixtures) {
        CAPTURE(fixture.string());
        const std::string released = read_file(fixture.string() + ".answers");
        std::istringstream lines(released);
        test::Words questions;
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("$ ")) questions.push_back(line.substr(2));
        }
        CHECK_FALSE(questions.empty());
        CHECK(test::answers_to(questions, fixture) == released);
    }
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
