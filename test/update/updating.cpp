#include <boost/filesystem/operations.hpp>

#include "commit/index_folder.hpp"
#include "index/index_reader.hpp"
#include "mpindex/index.hpp"
#include "oracle/naive_index.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

JobSummary add_corpus(const test::TempDir& dir, const std::string& index, const test::Corpus& corpus,
                      Duplicates duplicates = Duplicates::fail) {
    AddOptions options;
    options.inputs = {dir.write("more.jsonl", test::to_jsonl(corpus)).string()};
    options.duplicates = duplicates;
    return add_documents(index, options);
}

}  // namespace

TEST_CASE("small slices are merged as they pile up", "[update]") {
    const test::TempDir dir;
    test::Corpus model{{"0", "heron"}};
    const std::string index = test::build_corpus(dir, model);
    for (int i = 1; i <= 40; ++i) {
        model.push_back({std::to_string(i), "otter number " + std::to_string(i)});
        CHECK(add_corpus(dir, index, {model.back()}).slices <= 8);
    }
    test::check_against_naive_index(index, model);
}

TEST_CASE("without frequencies, a term occurs once in each of its documents, before and after compact", "[update]") {
    const test::TempDir dir;
    BuildOptions options;
    options.postings = PostingsLevel::docs;
    const std::string index = test::build_corpus(dir, {{"a", "heron heron"}, {"b", "heron"}, {"c", "vole"}}, options);
    const auto occurrences = [&] {
        std::uint64_t sum = 0;
        Index(index).terms("heron", [&](const TermCounts& term) { sum += term.occurrences; });
        return sum;
    };
    CHECK(occurrences() == 2);
    delete_documents(index, {"c"});
    compact_index(index);
    CHECK(occurrences() == 2);
}

TEST_CASE("a change that is refused leaves the index as it was", "[update]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}, {"b", "otter"}});
    const auto files = test::index_files(index);
    CHECK_THROWS_WITH(delete_documents(index, {"a", "c"}), Contains("\"c\""));
    {
        const IndexFolder writer(index, IndexFolder::Use::update);
        CHECK_THROWS_WITH(delete_documents(index, {"a"}), Contains("another job"));
    }
    BuildOptions english;
    english.analyzer = "english";
    CHECK_THROWS_WITH(merge_indexes({index, test::build_corpus(dir, {{"c", "x"}}, english, "other")}, index + "2"),
                      Contains("--analyzer"));
    CHECK_FALSE(fs::exists(index + "2"));
    CHECK(test::index_files(index) == files);

    CHECK_THROWS_WITH(
        add_corpus(dir, index, {{"b", "vole"}}),
        Contains("corpus.jsonl (record 2) of the index and again in more.jsonl (record 1) of the new input"));
    test::check_against_naive_index(index, {{"a", "heron"}, {"b", "otter"}});
}

TEST_CASE("a reader that is open keeps its view", "[update]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}, {"b", "otter"}});
    const IndexReader reader(index);
    delete_documents(index, {"a", "b"});
    CHECK(compact_index(index).documents == 0);
    CHECK(verify_index(index).documents == 0);
    CHECK(reader.find_id("a").has_value());
    CHECK(reader.slices()[0].find_term("otter").has_value());
}

TEST_CASE("document numbers may pass 2^32", "[update]") {
    const test::TempDir dir;
    const test::Corpus model{{"a", "heron"}, {"b", "otter heron"}, {"c", "vole"}};
    const std::string index = test::build_corpus(dir, model);
    Manifest manifest = read_manifest(index);
    manifest.assign_bases((std::uint64_t{1} << 32) - 2);
    replace_file(fs::path(index) / manifest_name, to_text(manifest));

    CHECK(add_corpus(dir, index, {{"a", "heron heron"}}, Duplicates::last).documents_deleted == 1);
    CHECK(read_manifest(index).slices.back().base == (std::uint64_t{1} << 32) + 1);
    verify_index(index);
    const Index reader(index);
    const std::vector<Hit> hits = reader.search({"heron"});
    REQUIRE(hits.size() == 2);
    CHECK(hits[0].document == (std::uint64_t{1} << 32) + 1);
    CHECK(reader.origin(hits[0].document).source == "more.jsonl");
    CHECK(hits[1].id == "b");
}
