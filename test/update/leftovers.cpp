#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "oracle/naive_index.hpp"
#include "update/id_lookup.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

bool any_file_holds(const fs::path& folder, std::string_view text) {
    return std::any_of(fs::recursive_directory_iterator(folder), {}, [&](const fs::path& file) {
        return fs::is_regular_file(file) && read_file(file).find(text) != std::string::npos;
    });
}

/// Options that gather their notes.
struct NotingOptions : BuildOptions {
    explicit NotingOptions(const fs::path& file) {
        inputs = {file.string()};
        on_note = [this](const std::string& note) { notes += note + '\n'; };
    }
    std::string notes;
};

}  // namespace

TEST_CASE("a command that fails removes no slice that it did not write", "[leftovers]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}});
    const fs::path manifest = fs::path(index) / manifest_name;
    const std::string older = read_file(manifest);
    add_documents(index, NotingOptions(dir.write("b.tsv", "b\totter\n")));
    const std::string newer = read_file(manifest);
    NotingOptions missing(dir.path() / "missing");

    SECTION("when the manifest is gone") {
        fs::remove(manifest);
        CHECK_THROWS_WITH(build_index(index, NotingOptions(dir.path() / "b.tsv")),
                          Contains("manifest.json is missing"));
        missing.overwrite = true;
        CHECK_THROWS_WITH(build_index(index, missing), Contains("missing"));
    }
    SECTION("when an older manifest stands in its place") {
        write_file(manifest, older);
        CHECK_THROWS_WITH(add_documents(index, missing), Contains("missing"));
    }
    write_file(manifest, newer);
    test::check_against_naive_index(index, {{"a", "heron"}, {"b", "otter"}});
}

TEST_CASE("another job's finished slices outlive add and delete, and compact says that it discards them",
          "[leftovers]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}, {"b", "otter"}});
    NotingOptions refused(dir.write("refused.tsv", "a\tzqxjk\n"));
    CHECK_THROWS_WITH(add_documents(index, refused), Contains("--duplicates"));
    REQUIRE(any_file_holds(index, "zqxjk"));

    if (GENERATE(false, true)) {
        NotingOptions other(dir.write("other.tsv", "c\tvole\n"));
        add_documents(index, other);
        CHECK_THAT(other.notes, Contains("keeping 1 finished slice with 1 document "));
        delete_documents(index, {"b"});
    }
    SECTION("so that it resumes") {
        refused.duplicates = Duplicates::last;
        CHECK(add_documents(index, refused).slices_kept == 1);
        CHECK_THAT(refused.notes, !Contains("did not finish"));
    }
    SECTION("so that no byte of a refused add stays") {
        compact_index(index, refused);
        CHECK_THAT(refused.notes, Contains("discarding 1 finished slice with 1 document "));
        CHECK_FALSE(any_file_holds(index, "zqxjk"));
    }
    CHECK_FALSE(fs::exists(fs::path(index) / resume_name));
}

TEST_CASE("an index names neither its input's folder nor, after compact, a file that was a deleted document",
          "[leftovers]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}});
    add_documents(index, NotingOptions(dir.write("zqxjk.txt", "otter")));
    CHECK_FALSE(any_file_holds(index, dir.path().filename().string()));
    delete_documents(index, {"zqxjk.txt"});
    compact_index(index);
    CHECK_FALSE(any_file_holds(index, "zqxjk"));
}

TEST_CASE("a damaged index is never called up to date", "[leftovers]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    NotingOptions options(dir.write("a.tsv", "a\theron\na\totter\n"));
    options.duplicates = Duplicates::first;
    build_index(index, options);
    const auto files = test::index_files(index);
    for (const auto& [name, hash] : files) {
        if (name == manifest_name) continue;
        CAPTURE(name);
        const fs::path file = fs::path(index) / name;
        write_file(file, "?" + read_file(file).substr(1));
        CHECK_THROWS_AS(compact_index(index), CorruptFile);
        CHECK_FALSE(build_index(index, options).unchanged);
        CHECK_THAT(std::exchange(options.notes, {}), Contains(name + " is damaged"));
        CHECK(test::index_files(index) == files);
    }
    CHECK(build_index(index, options).unchanged);
}

TEST_CASE("scattered ids are read right in any memory", "[leftovers]") {
    test::Random random(GENERATE(range(0U, 4U)));
    const test::TempDir dir;
    test::Corpus corpus;
    for (int i = 0; i < 1000; ++i) corpus.push_back({std::to_string(i) + std::string(random.below(200), 'x'), "heron"});
    BuildOptions options;
    options.slice_size = 50000;
    const fs::path index = test::build_corpus(dir, corpus, options);
    delete_documents(index.string(), {corpus[5].id});
    const Manifest manifest = read_manifest(index);
    std::vector<SliceDocument> wanted{{0, 5}};
    while (wanted.size() < 500) {
        const auto slice = static_cast<std::uint32_t>(random.below(manifest.slices.size()));
        wanted.push_back({slice, static_cast<std::uint32_t>(random.below(manifest.slices[slice].counts.documents))});
    }
    std::vector<std::string> expected;
    for (const SliceDocument each : wanted) {
        const std::uint64_t number = manifest.slices[each.slice].base + each.document;
        expected.push_back(fmt::format("{} {}", expected.size(), number == 5 ? "deleted" : corpus[number].id));
    }
    for (const std::uint64_t memory : {64U, 4096U, 1U << 20}) {
        std::vector<std::string> found;
        IdLookup(index, manifest, memory).visit(wanted, [&](std::size_t place, std::optional<std::string_view> id) {
            found.push_back(fmt::format("{} {}", place, id.value_or("deleted")));
        });
        CHECK(found == expected);
    }
}
