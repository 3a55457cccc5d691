#include <boost/filesystem/operations.hpp>

#include "index/manifest.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;
using Catch::Contains;

TEST_CASE("fields, keywords, numbers, dates, weights and records equal a naive index's", "[fields]") {
    const unsigned round = GENERATE(range(0U, 12U));
    test::Random random(round);
    const test::TempDir dir;
    const test::Shape shape = round % 3 == 0 ? test::Shape::weights : test::Shape::fields;
    const test::Corpus corpus = test::random_corpus(random, shape, 1 + random.below(random.one_in(4) ? 5 : 1200));
    BuildOptions options;
    options.input = test::keys_of(shape);
    if (shape == test::Shape::fields) {
        options.analyzer = random.pick(std::array{"standard", "english", "whitespace", "simple"});
        options.postings = random.pick(
            std::array{PostingsLevel::positions, PostingsLevel::positions, PostingsLevel::freqs, PostingsLevel::docs});
        if (random.one_in(3)) options.input.fields = {"text", "title", "contents=title", "contents=text"};
    }
    options.store = random.one_in(2);
    options.store_records = random.one_in(2);
    options.partitions = random.pick(std::array{0U, 1U, 16U});
    options.slice_size = random.one_in(2) ? 0 : 60000;
    test::check_against_naive_index(test::build_corpus(dir, corpus, options), corpus);
}

TEST_CASE("an index with fields has the same bytes on one rank and on three, through each update", "[fields]") {
    const test::Shape shape = GENERATE(test::Shape::fields, test::Shape::weights);
    test::Random random(static_cast<unsigned>(shape));
    const test::TempDir dir;
    test::Corpus corpus = test::random_corpus(random, shape, 1200);
    const test::Corpus more = test::random_corpus(random, shape, 300, "more");
    const std::string input = dir.write("corpus.jsonl", test::to_jsonl(corpus)).string();
    const std::string added = dir.write("more.jsonl", test::to_jsonl(more)).string();
    const auto run_both = [&](test::Words command) {
        for (const int ranks : {0, 3}) {
            test::Words words = command;
            std::ranges::replace(words, "INDEX", (dir.path() / std::to_string(ranks)).string());
            test::output_of(words, {command[0] == "delete" ? 0 : ranks});
        }
        CHECK(test::index_files(dir.path() / "0") == test::index_files(dir.path() / "3"));
        verify_index((dir.path() / "3").string());
        test::check_against_naive_index(dir.path() / "3", corpus);
    };
    test::Words build{"build", input, "-o", "INDEX", "--slice-size", "150K", "--store-records"};
    build.append_range(test::arguments_of(shape));
    run_both(build);
    corpus.append_range(more);
    run_both({"add", "INDEX", added});
    corpus.erase(corpus.begin() + 5);
    run_both({"delete", "INDEX", "d5"});
    run_both({"compact", "INDEX"});
}

TEST_CASE("indexes with other fields, or with and without records, are neither merged nor mixed", "[fields]") {
    test::Random random(0);
    const test::TempDir dir;
    const test::Corpus corpus = test::random_corpus(random, test::Shape::fields, 20);
    BuildOptions options;
    options.input = test::keys_of(test::Shape::fields);
    options.store = true;
    const std::string index = test::build_corpus(dir, corpus, options);

    const bool differs_in_fields = GENERATE(true, false);
    if (differs_in_fields) {
        options.input.keywords.pop_back();
    } else {
        options.store_records = true;
    }
    const std::string other = test::build_corpus(dir, corpus, options, "other");
    CHECK_THROWS_WITH(merge_indexes({index, other}, index + "-merged"),
                      Contains(differs_in_fields ? "differ in their fields (title, text, language (keyword), tags"
                                                 : "differ in --store-records"));
    CHECK_FALSE(fs::exists(index + "-merged"));
    options.inputs = {(dir.path() / "index-input" / "corpus.jsonl").string()};
    CHECK_THROWS_WITH(build_index(index, options), Contains("other inputs or options"));
}

TEST_CASE("an index of weights takes terms as they are, and refuses options that would change them", "[fields]") {
    test::Random random(0);
    const test::TempDir dir;
    const test::Corpus corpus = test::random_corpus(random, test::Shape::weights, 20);
    BuildOptions options;
    options.input = test::keys_of(test::Shape::weights);
    const IndexSettings settings = read_manifest(test::build_corpus(dir, corpus, options)).settings;
    CHECK(settings.analyzer.name == "whitespace");
    CHECK(settings.postings == PostingsLevel::freqs);

    options.stemmer = "porter";
    CHECK_THROWS_WITH(test::build_corpus(dir, corpus, options, "stems"), Contains("takes terms as they are"));
    options.stemmer.clear();
    options.postings = PostingsLevel::docs;
    CHECK_THROWS_WITH(test::build_corpus(dir, corpus, options, "docs"), Contains("would drop the weights"));
}
