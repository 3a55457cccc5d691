#include <boost/filesystem/operations.hpp>
#include <set>

#include "build/index_folder.hpp"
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

/// What the policy leaves of a corpus in which ids repeat.
test::Corpus without_repeats(test::Corpus corpus, Duplicates policy) {
    if (policy == Duplicates::last) std::ranges::reverse(corpus);
    std::set<std::string> seen;
    std::erase_if(corpus, [&](const test::Record& record) { return !seen.insert(record.id).second; });
    if (policy == Duplicates::last) std::ranges::reverse(corpus);
    return corpus;
}

}  // namespace

TEST_CASE("after any series of changes an index holds what a fresh build of the survivors would", "[update]") {
    test::Random random(GENERATE(range(0U, 4U)));
    const test::TempDir dir;
    BuildOptions options;
    options.store = random.one_in(2);
    options.postings = random.pick(
        std::array{PostingsLevel::positions, PostingsLevel::positions, PostingsLevel::freqs, PostingsLevel::docs});
    options.partitions = random.pick(std::array{1U, 4U, 16U});
    test::Corpus model = test::random_corpus(random, 300);
    const std::string index = test::build_corpus(dir, model, options);

    for (int step = 0; step < 10; ++step) {
        const std::uint64_t change = random.below(5);
        CAPTURE(step, change);
        if (change < 3) {
            test::Corpus more = test::random_corpus(random, 1 + random.below(200), "s" + std::to_string(step) + "-");
            const std::string other =
                test::build_corpus(dir, {{"first" + std::to_string(step), "heron"}}, options, "other");
            const Duplicates policy = random.one_in(2) ? Duplicates::first : Duplicates::last;
            for (test::Record& record : more) {
                if (random.one_in(10)) record.id = random.pick(random.one_in(2) ? model : more).id;
            }
            add_corpus(dir, change == 0 ? other : index, more, policy);
            if (change == 0) {
                MergeOptions merging;
                merging.duplicates = policy;
                merging.overwrite = true;
                merge_indexes({index, other}, index, merging);
                model.push_back({"first" + std::to_string(step), "heron"});
            }
            fs::remove_all(other);
            model.insert(model.end(), more.begin(), more.end());
            model = without_repeats(model, policy);
        } else if (change == 3) {
            std::vector<std::string> ids;
            std::erase_if(model, [&](const test::Record& record) {
                return random.one_in(5) && (ids.push_back(record.id), true);
            });
            CHECK(delete_documents(index, ids).documents_deleted == ids.size());
        } else {
            compact_index(index);
        }
        CHECK(verify_index(index).documents == model.size());
        test::check_against_naive_index(index, model);
    }

    compact_index(index);
    const std::string fresh = test::build_corpus(dir, model, options, "fresh");
    Counts counts = read_manifest(index).totals();
    counts.skipped.clear();
    counts.tallies = read_manifest(fresh).totals().tallies;
    CHECK(counts == read_manifest(fresh).totals());
    const auto scores = [](const std::string& folder) {
        std::vector<std::pair<std::string, float>> found;
        for (const Hit& hit : Index(folder).search({"everywhere heron w13 слово"}, {1000}))
            found.emplace_back(hit.id, hit.score);
        return found;
    };
    CHECK(scores(index) == scores(fresh));
}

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
