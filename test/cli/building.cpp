#include <fmt/core.h>
#include <fmt/ranges.h>

#include <boost/filesystem/operations.hpp>

#include "base/simd.hpp"
#include "index/build_log.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"
#include "support/skip.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;

namespace {

std::string record(const std::string& id, const std::string& text) {
    return fmt::format("{{\"id\":\"{}\",\"contents\":\"{}\"}}\n", id, text);
}

}  // namespace

TEST_CASE("the textbook's three documents give the textbook's index", "[cli]") {
    const test::TempDir dir;
    dir.write("in/T0", "it is what it is");
    dir.write("in/T1", "what is it");
    dir.write("in/T2", "it is a banana");
    const std::string index = (dir.path() / "index").string();
    output_of({"build", (dir.path() / "in").string(), "-o", index, "--analyzer", "whitespace"}, {GENERATE(0, 5)});

    CHECK(output_of({"postings", index, "banana"}) == "T2\t1\t3\n");
    CHECK(output_of({"count", index, "--queries", "-", "--list", "9"},
                    {0, "1\twhat AND is AND it\n2\t\"what is it\"\n"}) == "1\t2\tT0\tT1\n2\t1\tT1\n");
    CHECK_THAT(output_of({"export", index, "--to", "hadoop", "-o", "-"}), Contains("\nis\tT0:2;T1:1;T2:1;\n"));
    CHECK(output_of({"terms", index, "--prefix", "i"}, {2}) == "is\t3\t4\nit\t3\t4\n");
    CHECK_THAT(output_of({"stats", index, "--json"}),
               Contains("\"documents\": 3,") && Contains("\"terms\": 5,") && Contains("\"tokens\": 12,"));
    CHECK_THAT(output_of({"verify", index}, {2}), Contains("is sound"));
}

TEST_CASE("an index has the same bytes whatever the ranks, inverters, memory and SIMD target", "[cli]") {
    test::Random random(0);
    const test::TempDir dir;
    test::Corpus corpus = test::random_corpus(random, 1500, "a");
    dir.write("in/a.jsonl", test::to_jsonl(corpus));
    const test::Corpus packed = test::random_corpus(random, 2500, "b");
    REQUIRE(test::Process({"gzip", dir.write("in/b.jsonl", test::to_jsonl(packed)).string()}).wait().status == 0);
    corpus.insert(corpus.end(), packed.begin(), packed.end());
    std::string unnamed = "text\n";
    for (int line = 1; line <= 5000; ++line) {
        corpus.push_back({fmt::format("c.csv:{}", line), fmt::format("heron {}", line)});
        unnamed += corpus.back().text + '\n';
    }
    dir.write("in/c.csv", unnamed + "two,cells\n");
    dir.write("in/d.jsonl", record("a7", "again"));

    const auto build = [&](test::Words options, const test::Launch& launch) {
        const fs::path index = dir.path() / "index";
        options.insert(options.begin(), {"build", (dir.path() / "in").string(), "-o", index.string(), "--slice-size",
                                         "100K", "--store", "--on-error", "skip", "--duplicates", "first"});
        fs::remove_all(index);
        output_of(options, launch);
        return test::index_files(index);
    };
    const auto files = build({}, {});
    test::check_against_naive_index(dir.path() / "index", corpus);
    CHECK_THAT(read_file(dir.path() / "index/skipped.tsv"),
               Contains("d.jsonl\trecord 1\t") && Contains("c.csv\tline 5002\t"));
    CHECK(build({}, {2}) == files);
    CHECK(build({"--inverters", "2"}, {3}) == files);
    CHECK(build({}, {8}) == files);
    for (const std::string& target : simd_targets()) CHECK(build({}, {0, "", {"MPINDEX_SIMD=" + target}}) == files);
}

TEST_CASE("piped records are indexed once, at any rank count", "[cli]") {
    test::Random random(0);
    const test::TempDir dir;
    const test::Corpus corpus = test::random_corpus(random, 1000);
    for (const int ranks : {0, 3}) {
        const fs::path index = dir.path() / std::to_string(ranks);
        output_of({"build", "-", "-o", index.string(), "--slice-size", "64K"}, {ranks, test::to_jsonl(corpus)});
        test::check_against_naive_index(index, corpus);
    }
    CHECK(test::index_files(dir.path() / "0") == test::index_files(dir.path() / "3"));
    CHECK_THAT(
        error_of({"build", "-", "-o", (dir.path() / "0").string(), "--slice-size", "64K"}, {0, test::to_jsonl(corpus)}),
        Contains("--overwrite"));
}

TEST_CASE("a fault stops all ranks with one message, and leaves no finished index", "[cli]") {
    const test::TempDir dir;
    const std::string good = dir.write("good.jsonl", record("a", "x")).string();
    const std::string index = (dir.path() / "index").string();
    const std::vector<std::pair<test::Words, std::string>> cases{
        {{dir.write("bad.jsonl", record("a", "x") + "{\"id\":\"b\",\n" + record("c", "z")).string(), "-o", index},
         "bad.jsonl, line 2: "},
        {{good, dir.write("twin.jsonl", record("a", "y")).string(), "-o", index},
         "good.jsonl (record 1) and again in twin.jsonl (record 1)"},
        {{good, good + ".missing", "-o", index}, "good.jsonl.missing"},
        {{good, "-o", good + "/index"}, "good.jsonl/index"},
        {{good, "-o", index, "--scratch", good + "/scratch"}, "good.jsonl/scratch"},
        {{dir.write("a.csv", "id,text\n1,\"he said\n2,blue\n3,\"owl\"\n4,x\n").string(), "-o", index, "--on-error",
          "skip"},
         "a.csv, line 2: "},
        {{dir.write("b.csv", "id,text\n1,x\n2,\"he said\n3,blue\n").string(), "-o", index, "--on-error", "skip"},
         "b.csv, line 3: "},
        {{good, "-o", index, "--memory", "20M"}, "give at least --memory "},
    };
    const auto& [arguments, cause] = cases[GENERATE_COPY(range(std::size_t{0}, cases.size()))];
    test::Words words{"build"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const std::string error = error_of(words, {GENERATE(0, 3)});
    CHECK_THAT(error, Contains(cause));
    CHECK(error.find("mpindex: ") == error.rfind("mpindex: "));
    CHECK_FALSE(fs::exists(fs::path(index) / "manifest.json"));
}

TEST_CASE("a silent pipe does not keep a failed job alive", "[cli]") {
    const test::TempDir dir;
    const std::string pipe = (dir.path() / "pipe.jsonl").string();
    REQUIRE(test::Process({"mkfifo", pipe}).wait().status == 0);
    CHECK_THAT(
        error_of({"build", pipe, dir.write("bad.jsonl", record("a", "x") + "{\n").string(), "-o", pipe + ".index"},
                 {2}),
        Contains("bad.jsonl, line 2: "));
}

TEST_CASE("a launcher that starts lone ranks is refused", "[cli]") {
    const test::TempDir dir;
    const fs::path index = dir.path() / "index";
    // One real rank, which believes that two were started.
    test::Words command = test::mpindex_command({"build", dir.write("a.txt", "heron").string(), "-o", index.string()});
    command.insert(command.begin(), {"env", "OMPI_COMM_WORLD_SIZE=2"});
    CHECK_THAT(test::Process(command, {1}).wait().err, Contains("started 2 processes, but MPI joined only 1"));
    CHECK_FALSE(fs::exists(index));
}

TEST_CASE("the summary accounts for every record", "[cli]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string records = record("a", "") + "{\"id\":\"bad\",\n" + record("b", "?!") +
                                record("c", "red " + std::string(70000, 'x') + " fox");
    const test::Outcome outcome =
        test::run_mpindex({"build", dir.write("a.jsonl", records).string(), "-o", index, "--on-error", "skip"});
    CHECK_THAT(outcome.err, Contains("read 4 records: indexed 3, skipped 1\n") &&
                                Contains("documents without terms: 2\n") && Contains("tokens cut for length: 1\n"));
    CHECK_THAT(read_file(fs::path(index) / "skipped.tsv"), Contains("\na.jsonl\tline 2\t"));
    CHECK(output_of({"count", index, "red AND fox"}) == "1\n");
    CHECK(output_of({"get", index, "c", "--source"}) == "a.jsonl\t4\n");
}

TEST_CASE("an index inside its own input is left out of it", "[cli]") {
    const test::TempDir dir;
    dir.write("a.txt", "heron");
    dir.write(".git/config", "otter");
    dir.write("unfinished/resume/lock", "stoat");
    dir.write("=photo.png", std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16));
    const std::string index = (dir.path() / "idx").string();
    output_of({"build", dir.path().string(), "-o", index});
    CHECK(output_of({"terms", index}) == "heron\t1\t1\n");
    CHECK_THAT(read_file(fs::path(index) / "skipped.tsv"), Contains("\n\\x3dphoto.png\twhole file\t"));
    CHECK_THAT(test::run_mpindex({"build", dir.path().string(), "-o", index}).err, Contains("is up to date"));

    const auto files = test::index_files(index);
    CHECK_THAT(error_of({"build", dir.write("b.txt", "vole").string(), "-o", index}),
               Contains("--overwrite") && Contains("mpindex add"));
    CHECK(test::index_files(index) == files);
}

TEST_CASE("updates give the same bytes at any rank count", "[cli]") {
    test::Random random(0);
    const test::TempDir dir;
    const std::string first = dir.write("a.jsonl", test::to_jsonl(test::random_corpus(random, 600, "a"))).string();
    const std::string second = dir.write("b.jsonl", test::to_jsonl(test::random_corpus(random, 200, "a"))).string();
    const std::string list = dir.write("list", "\xEF\xBB\xBF" + second + "\r\n\r\n").string();
    for (const int ranks : {0, 3}) {
        const std::string index = (dir.path() / std::to_string(ranks)).string();
        output_of({"build", first, "-o", index, "--slice-size", "32K"});
        output_of({"add", index, "--files-from", list, "--duplicates", "last"}, {ranks});
        output_of({"delete", index, "a1", "--ids", "-"}, {0, "a500\r\n"});
        output_of({"merge", index, index, "-o", index + "-merged", "--duplicates", "first"}, {ranks});
        output_of({"compact", index}, {ranks});
        CHECK_THAT(output_of({"verify", index}), Contains("598 documents in 1 slice,"));
        CHECK(output_of({"terms", index}) == output_of({"terms", index + "-merged"}));
    }
    CHECK(test::index_files(dir.path() / "0") == test::index_files(dir.path() / "3"));
    CHECK(test::index_files(dir.path() / "0-merged") == test::index_files(dir.path() / "3-merged"));
}

namespace {

bool can_measure_memory() {
#ifdef MPINDEX_SANITIZED
    test::skip("a sanitizer's own memory would pass the ceiling");
    return false;
#else
    return true;
#endif
}

std::string distinct_words(std::uint64_t count) {
    std::string lines;
    for (std::uint64_t word = 0; word < count; ++word) {
        lines += fmt::format("{:x}{}", word * 0x9E3779B1 % (std::uint64_t{1} << 32), word % 20 == 19 ? '\n' : ' ');
    }
    return lines;
}

}  // namespace

#ifdef MPINDEX_HAS_ARROW
constexpr const char* tight_memory = "128M";  // Arrow's libraries take 30 MB of it
#else
constexpr const char* tight_memory = "96M";
#endif

TEST_CASE("a rank stays within its memory", "[cli][optional]") {
    if (!can_measure_memory()) return;
    const test::TempDir dir;
    const std::string input = dir.write("words", distinct_words(2000000)).string();
    const std::string index = (dir.path() / "index").string();
    output_of({"build", input, "--format", "lines", "-o", index + "-roomy"});
    output_of({"build", input, "--format", "lines", "-o", index, "--memory", tight_memory}, {2});
    CHECK(test::index_files(index) == test::index_files(index + "-roomy"));
    const auto checked_log = [&] {
        BuildLog log = read_build_log(index).value_or(BuildLog{});
        for (const RankLog& rank : log.ranks) CHECK(rank.peak_memory < rank.memory);
        return log;
    };
    CHECK(checked_log().ranks.at(1).bytes_spilled > 0);

    std::string same_id;
    for (int line = 0; line < 3000000; ++line) same_id += "a\tb\n";
    output_of({"build", dir.write("same.tsv", same_id).string(), "-o", index, "--overwrite", "--memory", tight_memory,
               "--duplicates", "first"},
              {2});
    CHECK(checked_log().ranks.size() == 2);
}

TEST_CASE("a rank stays within its memory with keywords, weights and many fields", "[cli][optional]") {
    if (!can_measure_memory()) return;
    const test::TempDir dir;
    const std::string option = GENERATE("--keyword=tags", "--vector-field=vector", "--field=a,b,c,d,e,f,g,h");
    CAPTURE(option);
    std::string records;
    for (std::uint64_t record = 0; record < 40000; ++record) {
        std::vector<std::string> values;
        for (std::uint64_t i = 0; i < 40; ++i) {
            const std::uint64_t word = (record * 40 + i) * 0x9E3779B1 % (std::uint64_t{1} << 32);
            values.push_back(fmt::format("{}{:x}", i % 10 == 0 ? "https://example.org/a/long/path/" : "", word));
        }
        const std::string keys = option.starts_with("--keyword")
                                     ? fmt::format(R"("text":"heron","tags":["{}"])", fmt::join(values, R"(",")"))
                                 : option.starts_with("--vector")
                                     ? fmt::format(R"("vector":{{"{}":7}})", fmt::join(values, R"(":300,")"))
                                     : fmt::format(R"("{}":"{}")", "abcdefgh"[record % 8], fmt::join(values, " "));
        records += fmt::format("{{\"id\":\"d{}\",{}}}\n", record, keys);
    }
    const std::string input = dir.write("records.jsonl", records).string();
    const std::string index = (dir.path() / "index").string();
    output_of({"build", input, option, "-o", index + "-roomy"});
    output_of({"build", input, option, "-o", index, "--memory", tight_memory}, {2});
    CHECK(test::index_files(index) == test::index_files(index + "-roomy"));
    const BuildLog log = read_build_log(index).value_or(BuildLog{});
    REQUIRE(log.ranks.size() == 2);
    for (const RankLog& rank : log.ranks) CHECK(rank.peak_memory < rank.memory);
    CHECK(log.ranks[1].bytes_spilled > 0);
}

TEST_CASE("a record that does not fit is refused with a budget that works", "[cli][optional]") {
    if (!can_measure_memory()) return;
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string document = dir.write("one.txt", distinct_words(700000)).string();
    const std::string error = error_of(
        {"build", document, "-o", index + "-one", "--memory", GENERATE(as<std::string>(), tight_memory, "256M")});
    REQUIRE_THAT(error, Contains("one.txt") && Contains("run again with --memory "));
    const std::string advised = error.substr(error.rfind(' ') + 1);
    output_of({"build", document, "-o", index + "-one", "--memory", advised.substr(0, advised.size() - 1)});
}

TEST_CASE("the budget advised for an ordinary text is near the least that works", "[cli][optional]") {
    if (!can_measure_memory()) return;
    const test::TempDir dir;
    std::string text;
    for (std::uint64_t word = 0; text.size() < 12000000; ++word) text += fmt::format("heron{} ", word * word % 9973);
    const std::string document = dir.write("one.txt", text).string();
    const auto build = [&](const std::string& memory) {
        return test::run_mpindex({"build", document, "-o", (dir.path() / memory).string(), "--memory", memory});
    };
    const std::string error = build(tight_memory).err;
    REQUIRE_THAT(error, Contains("run again with --memory "));
    const int advised = std::stoi(error.substr(error.rfind(' ')));
    CHECK(build(fmt::format("{}M", advised)).status == 0);
    CHECK(build(fmt::format("{}M", advised * 3 / 4)).status == 1);
}
