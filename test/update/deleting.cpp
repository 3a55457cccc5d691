#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "index/index_reader.hpp"
#include "mpindex/index.hpp"
#include "oracle/corpus.hpp"

using namespace mpindex;

namespace {

/// The files of an index that hold `text`.
std::vector<std::string> files_with(const std::string& index, std::string_view text) {
    std::vector<std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(index)) {
        if (fs::is_regular_file(file) && read_file(file).find(text) != std::string::npos)
            files.push_back(file.string());
    }
    return files;
}

}  // namespace

TEST_CASE("one deleted document leaves the counts of long lists, as many do", "[deleting]") {
    const test::TempDir dir;
    test::Corpus corpus;
    for (int i = 0; i < 1000; ++i) corpus.push_back({std::to_string(i), i % 2 == 0 ? "fox fox owl" : "fox hen"});
    const std::string index = test::build_corpus(dir, corpus);
    const auto counts = [&] {
        std::string lines;
        const Index reader(index);
        reader.terms("", [&](const TermCounts& each) {
            lines += fmt::format("{} {} {}, ", each.term, each.documents, each.occurrences);
            for (int asked = 0; asked < 2; ++asked) {
                CHECK(reader.count({std::string(each.term), Syntax::phrase}) ==
                      MatchCount{each.documents, each.occurrences});
            }
        });
        return lines + std::to_string(reader.stats().tokens);
    };
    delete_documents(index, {"998"});
    CHECK(counts() == "fox 999 1498, hen 500 500, owl 499 499, 2497");

    std::vector<std::string> odd;
    for (int i = 1; i < 1000; i += 2) odd.push_back(std::to_string(i));
    delete_documents(index, odd);
    CHECK(counts() == "fox 499 998, owl 499 499, 1497");
    CHECK(verify_index(index).documents == 499);
}

TEST_CASE("compacting takes a deleted id out of a skip in any slice, and keeps the row", "[deleting]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"reader17", "x"}, {"reader18", "y"}});
    AddOptions more;
    more.inputs = {dir.write("more.tsv", "reader17\tx\nreader18\ty\nother\tz\n").string()};
    more.duplicates = Duplicates::first;
    more.slice_size = 1024;
    add_documents(index, more);
    delete_documents(index, {"reader17"});
    REQUIRE(Index(index).stats().slices == 2);

    JobOptions apart;
    apart.slice_size = 1024;
    CHECK(compact_index(index, apart).slices == 2);
    CHECK(files_with(index, "reader17").empty());
    CHECK_THAT(read_file(fs::path(index) / skipped_name),
               Catch::Contains("record 1\tduplicate id\tanother record had its id, and has been deleted\n") &&
                   Catch::Contains("record 2\tduplicate id\tanother record has the id \"reader18\"\n"));
    CHECK(compact_index(index, apart).unchanged);
}

TEST_CASE("compacting leaves no trace of a deleted file that was one document", "[deleting]") {
    const test::TempDir dir;
    BuildOptions options;
    options.inputs = {dir.write("diary.txt", "walrus").string(), dir.write("notes.txt", "heron").string()};
    options.store = true;
    const std::string index = (dir.path() / "index").string();
    build_index(index, options);
    AddOptions again;
    again.inputs = {options.inputs[0]};
    again.duplicates = Duplicates::first;
    add_documents(index, again);
    delete_documents(index, {"diary.txt"});
    compact_index(index);
    CHECK(files_with(index, "diary").empty());
    CHECK(files_with(index, "walrus").empty());
    CHECK(Index(index).stats().skipped == 1);
}
