#include <boost/filesystem/operations.hpp>

#include "index/build_log.hpp"
#include "index/index_reader.hpp"
#include "oracle/naive_index.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

BuildOptions options_for(const fs::path& input, std::uint64_t slice_size = 0) {
    BuildOptions options;
    options.inputs = {input.string()};
    options.slice_size = slice_size;
    return options;
}

/// `count` good records, of which those with the numbers in `bad` are cut short.
std::string jsonl_with_bad_lines(std::size_t count, const std::vector<std::size_t>& bad) {
    std::string text;
    for (std::size_t line = 1; line <= count; ++line) {
        text += R"({"id":"d)" + std::to_string(line) + R"(","text":"heron and otter")";
        text += std::ranges::find(bad, line) == bad.end() ? "}\n" : "\n";
    }
    return text;
}

}  // namespace

TEST_CASE("every posting and position equals a naive index's", "[build]") {
    test::Random random(GENERATE(range(0U, 18U)));
    const test::TempDir dir;
    const test::Corpus corpus = test::random_corpus(random, 1 + random.below(random.one_in(4) ? 5 : 1500));
    BuildOptions options;
    options.analyzer = random.pick(std::array{"standard", "english", "whitespace", "simple"});
    options.postings = random.pick(
        std::array{PostingsLevel::positions, PostingsLevel::positions, PostingsLevel::freqs, PostingsLevel::docs});
    options.store = random.one_in(2);
    options.partitions = random.pick(std::array{0U, 1U, 16U});
    options.slice_size = random.one_in(2) ? 0 : 30000;
    test::check_against_naive_index(test::build_corpus(dir, corpus, options), corpus);
}

TEST_CASE("more short documents than one flush takes are indexed whole, and not blamed on the memory", "[build]") {
    const test::TempDir dir;
    test::Random random(1);
    const std::array texts{"", "the", "heron", "otter otter", "\u0301a the\u00A0\uFDFA", "a\u2014b"};
    test::Corpus corpus;
    for (int i = 0; i < 140000; ++i) corpus.push_back({std::to_string(i), random.pick(texts), random.pick(texts)});
    BuildOptions options;
    options.stopwords = "english";
    const std::string index = test::build_corpus(dir, corpus, options);
    test::check_against_naive_index(index, corpus);
    CHECK(read_build_log(index).value().ranks.at(0).flushes == 1);
}

TEST_CASE("a huge document, and one term in every one of many, are indexed whole", "[build]") {
    const test::TempDir dir;
    test::Corpus corpus;
    for (int i = 0; i < 20000; ++i) corpus.push_back({std::to_string(i), "same"});
    for (int i = 0; i < 300000; ++i) corpus[777].text += i % 3 == 0 ? " same" : " w" + std::to_string(i % 5000);
    test::check_against_naive_index(test::build_corpus(dir, corpus), corpus);
}

TEST_CASE("terms that differ only far in, or in NUL bytes at their end, stay apart and in order", "[build]") {
    const test::TempDir dir;
    test::Corpus corpus;
    for (std::size_t size = 70; size-- > 0;) {
        const std::string start(size, 'a');
        corpus.push_back(
            {std::to_string(size), start + "b " + start + "a x" + std::string(size, '\0') + " " + start + "é"});
    }
    BuildOptions options;
    options.analyzer = "whitespace";
    options.partitions = 1;
    test::check_against_naive_index(test::build_corpus(dir, corpus, options), corpus);
}

TEST_CASE("lines are numbered through their file, whichever split and slice they fall in", "[build]") {
    const test::TempDir dir;
    test::Corpus corpus;
    std::string text;
    for (int line = 1; line <= 3000; ++line) {
        corpus.push_back({"log.txt:" + std::to_string(line), "line " + std::to_string(line)});
        text += corpus.back().text + "\n";
    }
    BuildOptions options = options_for(dir.write("log.txt", text), 4096);
    options.input.format = "lines";
    CHECK(build_index((dir.path() / "index").string(), options).slices > 5);
    verify_index((dir.path() / "index").string());
    test::check_against_naive_index(dir.path() / "index", corpus);
}

TEST_CASE("the first bad record stops a build by its line, and leaves no index", "[build]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const fs::path input = dir.write("corpus.jsonl", jsonl_with_bad_lines(2000, {1500, 1900}));
    CHECK_THROWS_WITH(build_index(index, options_for(input)), Contains("corpus.jsonl, line 1500: "));
    CHECK_FALSE(fs::exists(index));

    BuildOptions options = options_for(input, 16384);
    CHECK_THROWS_WITH(build_index(index, options), Contains("corpus.jsonl, line 1500: "));
    CHECK_THROWS_WITH(IndexReader(index), Contains("unfinished"));

    SECTION("and skipping it keeps the finished slices, and lists each skip") {
        options.skip_bad_records = true;
        const JobSummary summary = build_index(index, options);
        CHECK(summary.slices_kept >= 2);
        CHECK(summary.documents == 1998);
        CHECK_THAT(read_file(fs::path(index) / "skipped.tsv"),
                   Contains("\ncorpus.jsonl\tline 1500\t") && Contains("\ncorpus.jsonl\tline 1900\t"));
        build_index(index + "2", options);
        CHECK(test::index_files(index) == test::index_files(index + "2"));
    }
    SECTION("and a finished slice that has been damaged is built again") {
        options.skip_bad_records = true;
        build_index(index + "2", options);
        const fs::path segment = fs::path(read_manifest(index + "2").slices[0].name()) / segment_name(0);
        File::create(index / segment).write("?" + read_file((index + "2") / segment).substr(1));
        CHECK(build_index(index, options).slices_kept > 0);
        CHECK(test::index_files(index) == test::index_files(index + "2"));

        File::create(index / segment).write("?" + read_file((index + "2") / segment).substr(1));
        MergeOptions without_rewriting;
        without_rewriting.slice_size = 1024;
        CHECK_THROWS_AS(merge_indexes({index}, index + "3", without_rewriting), CorruptFile);
    }
    SECTION("and a limit on errors holds, as a count or a share") {
        options.skip_bad_records = true;
        options.max_errors = 1;
        CHECK_THROWS_WITH(build_index(index, options), Contains("--max-errors 1 ") && Contains("line 1500"));
        options.max_errors = UINT64_MAX;
        options.max_error_percent = 0.09;
        CHECK_THROWS_WITH(build_index(index, options), Contains("--max-errors 0.09%"));
        options.max_error_percent = 0.1;
        CHECK(build_index(index, options).documents == 1998);
    }
    SECTION("and slices of other input or options are never mixed in") {
        options.skip_bad_records = true;
        if (GENERATE(true, false)) {
            options.analyzer = "english";
        } else {
            dir.write("corpus.jsonl", jsonl_with_bad_lines(2000, {3}));
        }
        CHECK(build_index(index, options).slices_kept == 0);
        build_index(index + "2", options);
        CHECK(test::index_files(index) == test::index_files(index + "2"));
    }
}

TEST_CASE("an id that stands twice is refused with both places, or one document is kept", "[build]") {
    test::Random random(0);
    const test::TempDir dir;
    test::Corpus corpus = test::random_corpus(random, 900);
    corpus[400].id = corpus[850].id = "d7";
    corpus[851].id = "d849";
    BuildOptions options;
    options.store = true;
    options.slice_size = GENERATE(0U, 40000U);
    CHECK_THROWS_WITH(test::build_corpus(dir, corpus, options),
                      Contains("\"d7\" stands in corpus.jsonl (record 8) and again in corpus.jsonl (record 401)"));

    options.duplicates = GENERATE(Duplicates::first, Duplicates::last);
    const std::string index = test::build_corpus(dir, corpus, options);
    const std::string listed = read_file(fs::path(index) / "skipped.tsv");
    for (const int loser :
         options.duplicates == Duplicates::first ? std::array{851, 850, 400} : std::array{849, 400, 7}) {
        corpus.erase(corpus.begin() + loser);
        CHECK_THAT(listed, Contains("corpus.jsonl\trecord " + std::to_string(loser + 1) + "\tduplicate id\t"));
    }
    test::check_against_naive_index(index, corpus);
    options.duplicates = Duplicates::fail;
    Counts expected = read_manifest(test::build_corpus(dir, corpus, options, "clean")).totals();
    expected.skipped = {{"duplicate id", 3}};
    CHECK(read_manifest(index).totals() == expected);
}

TEST_CASE("running a build again changes nothing unless told to", "[build]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    BuildOptions options = options_for(dir.write("corpus.jsonl", jsonl_with_bad_lines(10, {4})));
    options.skip_bad_records = true;
    CHECK_FALSE(build_index(index, options).unchanged);
    const auto files = test::index_files(index);
    CHECK(build_index(index, options).unchanged);

    dir.write("corpus.jsonl", jsonl_with_bad_lines(12, {}));
    CHECK_THROWS_WITH(build_index(index, options), Contains("--overwrite"));
    CHECK(test::index_files(index) == files);

    options.overwrite = true;
    build_index(index, options);
    build_index(index + "2", options);
    CHECK(test::index_files(index) == test::index_files(index + "2"));
}

TEST_CASE("another corpus with the same names, sizes and times is not the same input", "[build]") {
    const test::TempDir dir;
    for (const std::string folder : {"one", "two"}) fs::last_write_time(dir.write(folder + "/a.txt", folder), 1000000);
    const std::string index = (dir.path() / "index").string();
    build_index(index, options_for(dir.path() / "one"));
    CHECK(build_index(index, options_for(dir.path() / "two/../one/")).unchanged);
    CHECK_THROWS_WITH(build_index(index, options_for(dir.path() / "two")), Contains("--overwrite"));
}

TEST_CASE("a folder that holds other things is never touched", "[build]") {
    const test::TempDir dir;
    const std::string name = GENERATE("notes.txt", "manifest.json", "resume/cv.pdf", "build.json");
    dir.write("out/" + name, "mine");
    BuildOptions options = options_for(dir.write("corpus.jsonl", jsonl_with_bad_lines(3, {})));
    options.overwrite = true;
    CHECK_THROWS_WITH(build_index((dir.path() / "out").string(), options), Contains("no part of an index"));
    CHECK(read_file(dir.path() / "out" / name) == "mine");
    CHECK(test::index_files(dir.path() / "out").size() <= 1);
}

TEST_CASE("an input without documents is an error, not an empty index", "[build]") {
    const test::TempDir dir;
    fs::create_directory(dir.path() / "empty");
    const fs::path input = GENERATE(true, false) ? dir.path() / "empty" : dir.write("none.jsonl", "\n");
    CHECK_THROWS_WITH(build_index((dir.path() / "index").string(), options_for(input)),
                      Contains("no documents") || Contains("no records"));
    CHECK_FALSE(fs::exists(dir.path() / "index"));
}
