#include "mpindex/selection.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <regex>

#include "mpindex/dry_run.hpp"
#include "support/program.hpp"
#include "support/random.hpp"

using namespace mpindex;
using namespace mpindex::test;
using Catch::Contains;

namespace {

struct Record {
    std::string id;
    std::string line;
    bool has_fox = false;
    bool is_german = false;
};

class Corpus {
public:
    [[nodiscard]] std::string path(const std::string& name) const { return (dir.path() / name).string(); }

    /// `id_lead` is what the index will put before the numbers of records without ids, or empty for records with ids.
    void write(Random& random, const std::string& name, std::uint64_t count, const std::string& id_lead = "") {
        std::string lines;
        for (std::uint64_t number = 1; number <= count; ++number) {
            Record record{id_lead.empty() ? fmt::format("d{}", records.size()) : fmt::format("{}:{}", id_lead, number),
                          "", random.one_in(3), random.one_in(2)};
            record.line =
                fmt::format(R"({{{}"text":"the {} word{:06}", "lang":"{}"}})",
                            id_lead.empty() ? R"("id":")" + record.id + "\"," : "", record.has_fox ? "Fox" : "owl",
                            random.below(1'000'000), record.is_german ? "de" : "en");
            lines += record.line + '\n';
            records.push_back(std::move(record));
        }
        dir.write(name, lines);
    }

    [[nodiscard]] std::string foxes(std::string Record::* part) const {
        std::string lines;
        for (const Record& record : records) lines += record.has_fox ? record.*part + '\n' : "";
        return lines;
    }

    TempDir dir;
    std::vector<Record> records;
};

std::string printed(const std::string& index, const MatchOptions& options) {
    std::string text;
    print_matches(
        Index(index), {"fox"}, options,
        [&](const Match& match, std::string& out) {
            out.append(options.parts.record ? match.record : match.id) += '\n';
        },
        [&](std::string_view piece) { text += piece; });
    return text;
}

}  // namespace

TEST_CASE("matches, their records and their deletion are those of a scan, at any slicing", "[selection]") {
    for (unsigned round = 0; round < 6; ++round) {
        Random random(round);
        Corpus corpus;
        const bool has_ids = round % 2 == 0;
        for (const std::string name : {"a.jsonl", "b/c.jsonl", "d.jsonl"})
            corpus.write(random, "jan/" + name, 1 + random.below(300), has_ids ? "" : name);
        corpus.write(random, "feb/a.jsonl", 1 + random.below(100), has_ids ? "" : "feb/a.jsonl");

        const std::string index = corpus.path("index");
        BuildOptions building;
        building.inputs = {corpus.path("jan")};
        building.input.keywords = {"lang"};
        building.analyzer = round < 3 ? "english" : "standard";
        building.postings = round == 3 ? PostingsLevel::docs : PostingsLevel::positions;
        building.store_records = round < 2;
        building.partitions = 2;
        building.slice_size = round == 5 ? 0 : 3000 + random.below(9000);
        build_index(index, building);
        building.inputs = {corpus.path("feb")};
        add_documents(index, building);

        for (const bool has_deleted : {false, true}) {
            if (has_deleted) {
                const auto gone =
                    std::erase_if(corpus.records, [](auto& each) { return each.has_fox && each.is_german; });
                CHECK(delete_matches(index, {"fox"}, {.filter = Query{"lang:de"}}).documents_deleted == gone);
                CHECK(delete_matches(index, {"fox AND lang:de"}).unchanged);
                CHECK(verify_index(index).documents == corpus.records.size());
            }
            MatchOptions options{.threads = 1 + round % 3};
            CHECK(printed(index, options) == corpus.foxes(&Record::id));
            options.parts.record = true;
            if (building.store_records) {
                CHECK(printed(index, options) == corpus.foxes(&Record::line));
            } else {
                CHECK_THROWS_WITH(printed(index, options), Contains("--corpus"));
            }
            options.corpus = {corpus.path("feb/"), corpus.path("jan")};
            CHECK(printed(index, options) == corpus.foxes(&Record::line));
        }
    }
}

TEST_CASE("a corpus that is not the one that was indexed gives an error, and no other record", "[selection]") {
    const std::string first = GENERATE(R"({"id":"a",)", "{");
    const std::string second = first == "{" ? first : R"({"id":"b",)";
    const std::string owl = first + "\"text\":\"grey owl\"}\n";
    const std::string fox = second + "\"text\":\"brown fox\"}\n";
    const Corpus corpus;
    const std::string index = corpus.path("index");
    corpus.dir.write("c/f.jsonl", owl + fox);
    output_of({"build", corpus.path("c"), "-o", index});
    const auto from = [&](const Words& folders) {
        return printed(index, {.parts = {.record = true}, .corpus = folders});
    };

    fs::rename(corpus.path("c"), corpus.path("moved"));
    CHECK(from({corpus.path("moved")}) == fox);
    CHECK(from({corpus.path("moved/f.jsonl")}) == fox);
    corpus.dir.write("other/f.jsonl", fox + owl);
    CHECK_THROWS_WITH(from({corpus.path("other")}), Contains("f.jsonl, record 2") && Contains("has changed"));
    CHECK(from({corpus.path("other"), corpus.path("moved")}) == fox);
    corpus.dir.write("other/f.jsonl", owl + std::string(fox).replace(fox.rfind("fox"), 3, "FOX"));
    CHECK_THROWS_WITH(from({corpus.path("other"), corpus.path("moved")}), Contains("either may be the document"));
    corpus.dir.write("other/f.jsonl", owl + std::string(fox).replace(fox.rfind("fox"), 3, "hen"));
    CHECK_THROWS_WITH(from({corpus.path("other")}), Contains("its text is not the one in the index"));
    corpus.dir.write("other/f.jsonl", owl);
    CHECK_THROWS_WITH(from({corpus.path("other")}), Contains("no such record"));
    CHECK_THROWS_WITH(from({index}), Contains("no --corpus holds the index's file f.jsonl"));
    CHECK_THROWS_WITH(from({corpus.path("c")}), Contains("--corpus names"));
}

TEST_CASE("two folders of one name, with files of one name, are served together", "[selection]") {
    for (unsigned round = 0; round < 4; ++round) {
        Random random(round);
        Corpus corpus;
        const Words folders{corpus.path("jan/data"), corpus.path("feb/data")};
        for (const std::string name : {"jan/data/a.jsonl", "feb/data/a.jsonl", "feb/data/b.jsonl"})
            corpus.write(random, name, 1 + random.below(200));
        const std::string index = corpus.path("index");
        BuildOptions building;
        building.inputs = {folders[0]};
        build_index(index, building);
        building.inputs = {folders[1]};
        add_documents(index, building);
        const MatchOptions options{.parts = {.record = true}, .corpus = folders};
        CHECK(printed(index, options) == corpus.foxes(&Record::line));

        corpus.dir.write("feb/data/a.jsonl", "{\"id\":\"x\",\"text\":\"fox\"}\n");
        CHECK_THROWS_WITH(printed(index, options), Contains("jan/data/a.jsonl") && Contains("feb/data/a.jsonl"));
    }
}

TEST_CASE("whole files, odd names and archives are found again", "[selection]") {
    const Corpus corpus;
    corpus.dir.write("c/caf\xE9.txt", "fox one\n");
    corpus.dir.write("c/sub/Makefile", "fox two");
    corpus.dir.write("packed/p.html", "<p>fox three");
    REQUIRE(Process({"tar", "-czf", corpus.path("c/t.tar.gz"), "-C", corpus.path("packed"), "p.html"}).wait().status ==
            0);
    output_of({"build", corpus.path("c"), "-o", corpus.path("index")});
    CHECK(output_of({"match", corpus.path("index"), "fox", "--records", "--corpus", corpus.path("c")}) ==
          "fox one\nfox two\n<p>fox three\n");
}

TEST_CASE("a record that is not UTF-8 keeps its bytes in JSON", "[selection]") {
    const Corpus corpus;
    const std::string file = corpus.dir.write("f.tsv", "a\tcaf\xE9 x\n").string();
    output_of({"build", file, "-o", corpus.path("index"), "--encoding", "latin1"});
    CHECK_THAT(output_of({"match", corpus.path("index"), "café", "--json", "--records", "--corpus", file, "--encoding",
                          "latin1"}),
               Contains(R"("original_base64":"YQljYWbpIHg=")"));
}

TEST_CASE("the commands print the same on any ranks, and delete only when told to", "[selection]") {
    Random random(0);
    Corpus corpus;
    corpus.write(random, "c/a.jsonl", 300);
    const std::string index = corpus.path("index");
    output_of({"build", corpus.path("c"), "-o", index, "--keyword", "lang", "--store", "--slice-size", "4K"});
    const std::string ids = corpus.foxes(&Record::id);
    CHECK(output_of({"match", index, "fox"}, {.ranks = 3}) == ids);
    CHECK(output_of({"match", index, "fox", "--records", "--corpus", corpus.path("c")}, {.ranks = 2}) ==
          corpus.foxes(&Record::line));
    CHECK(output_of({"match", index, "fox", "--json"}) ==
          output_of({"get", index, "--ids", "-", "--json"}, {.input = ids}));
    CHECK_THAT(error_of({"match", index, "fox", "--corpus", corpus.path("c")}, {}, 2), Contains("--records"));
    CHECK_THAT(error_of({"match", index, "fox", "-o", corpus.path("c/a.jsonl")}, {}, 2), Contains("would replace"));

    const auto foxes = std::ranges::count(ids, '\n');
    CHECK_THAT(output_of({"delete", index, "--query", "fox", "--dry-run"}), Contains(fmt::format("{} of 300", foxes)));
    CHECK_THAT(error_of({"delete", index, "d1", "--dry-run"}, {}, 2), Contains("--query"));
    CHECK_THAT(error_of({"delete", index, "--query", "fox", "d1"}, {}, 2), Contains("single quotes"));
    CHECK(output_of({"match", index, "fox"}) == ids);
    output_of({"delete", index, "--query", "fox"});
    CHECK(output_of({"count", index, "fox owl"}) == fmt::format("{}\n", 300 - foxes));
}

TEST_CASE("a dry run foretells the slices, the files and the size", "[selection]") {
    Random random(0);
    Corpus corpus;
    corpus.write(random, "c/a.jsonl", 9000);
    BuildOptions options;
    options.inputs = {corpus.path("c")};
    options.store_records = GENERATE(false, true);
    options.slice_size = GENERATE(0, 150'000);
    const std::string text = describe_build(corpus.path("index"), options);
    CHECK(!fs::exists(corpus.path("index")));
    const JobSummary built = build_index(corpus.path("index"), options);

    std::smatch found;
    REQUIRE(std::regex_search(text, found,
                              std::regex(R"(write (\d+) slices? in (\d+) files: about (\S+) kB for 9,000 doc)")));
    CHECK(std::stoull(found[1]) == built.slices);
    CHECK(std::stoull(found[2]) == 4 * built.slices);
    CHECK(1000 * std::stod(found[3]) == Approx(built.bytes).epsilon(0.25));
}
