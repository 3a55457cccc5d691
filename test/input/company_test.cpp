#include <sys/stat.h>

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <thread>

#include "input/reading.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"

using namespace mpindex;
using namespace mpindex::test;
using Catch::Contains;

namespace {

Reading read_through_pipe(const std::string& bytes, const ReadSettings& settings = {}) {
    const TempDir dir;
    const fs::path pipe = dir.path() / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    const std::jthread writer([&] { File::create(pipe).write(bytes); });
    return read_input({pipe}, settings);
}

/// The same files as a folder, a tar, a zip, a compressed tar and a pipe, whole and shared out.
std::vector<Reading> read_in_every_form(const Members& files, const InputOptions& options = {}) {
    const TempDir dir;
    for (const auto& [name, bytes] : files) dir.write("c/" + name, bytes);
    const std::string tgz = compressed(archived(files, "pax"), "gzip");
    std::vector<Reading> readings{read_through_pipe(tgz, {options})};
    for (const fs::path& input : {dir.path() / "c", dir.write("c.tar", archived(files, "ustar")),
                                  dir.write("c.zip", archived(files, "zip")), dir.write("c.tgz", tgz)}) {
        for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{16}})
            readings.push_back(read_input({input}, {options, grain_bytes}));
    }
    return readings;
}

const std::string one_trec_document = "<DOC>\n<DOCNO>t</DOCNO>\nx\n</DOC>\n";

}  // namespace

TEST_CASE("what comes with a collection is listed and left out, in every form", "[input]") {
    const Members files =
        GENERATE(Members{{"b/corpus.jsonl", json_line("t", "x")},
                         {"b/qrels/test.tsv", "q\tt\t1\n"},
                         {"b/queries.jsonl", json_line("q", "y")}},
                 Members{{"Queries.dev.tsv", "q\ty\n"}, {"a.qrels", "q 0 t 1\n"}, {"collection.tsv", "t\tx\n"}},
                 Members{{"README.TXT", "about"},
                         {"fr.dtd", "<!ELEMENT>"},
                         {"fr/FR01.0Z", compressed(one_trec_document, "compress")}},
                 Members{{"day1.txt", one_trec_document}, {"qrels.51-100.txt", "51 0 t 1\n"}, {"test.topics", "<top>"}},
                 Members{{"LICENSE", std::string(5000, 'l')},
                         {"README.md", "about"},
                         {"data/part.jsonl.gz", compressed(json_line("t", "x"), "gzip")}});
    CAPTURE(files[0].first);
    for (const Reading& reading : read_in_every_form(files)) {
        CHECK(reading.all_documents() == "t=x");
        CHECK(reading.skips.size() == 2);
        CHECK_THAT(reading.all_skips(), Contains("not part of the collection") && !Contains("error"));
    }
}

TEST_CASE("the same names are documents in other company, or when asked for", "[input]") {
    const auto expect = [](const Members& files, const InputOptions& options) {
        CAPTURE(files[0].first);
        for (const Reading& reading : read_in_every_form(files, options)) {
            CHECK(reading.ids.size() == files.size());
            CHECK(reading.all_skips().empty());
        }
    };
    expect({{"README", "about"}, {"a.c", "int a;"}, {"notes", "some notes"}, {"topics.md", "t"}}, {});
    expect({{"1001", std::string(50, 'x')}, {"1002", "a post"}, {"labels.tsv", "1\ta\n"}}, {});
    expect({{"posts.jsonl", json_line("p", "x")}, {"topics.jsonl", json_line("t", "y")}}, {});
    expect({{"a.jsonl", json_line("p", "x")}, {"licenses.jsonl", json_line("t", "y")}, {"z.txt", "z"}}, {});
    expect({{"corpus.jsonl", json_line("p", "x")}, {"queries.jsonl", json_line("q", "y")}}, {.include = {"*.jsonl"}});
    expect({{"README", "about"}, {"day1", one_trec_document}, {"notes", "n"}}, {.include = {"*"}});
    expect({{"collection.all", ".I 1\n"}}, {.format = "text"});

    const TempDir dir;
    CHECK(read_input({dir.write("a.jsonl", json_line("a", "x")), dir.write("README", "r")}).ids ==
          Strings{"a", "README"});
}

TEST_CASE("a file that is text for want of anything else is in doubt alone and among records", "[input]") {
    const Members files = GENERATE(Members{{"day1", one_trec_document}, {"odd.51-100", "51 0 t 1\n"}},
                                   Members{{"a.jsonl", json_line("a", "x")}, {"odd.log", std::string(900, 'x')}},
                                   Members{{"odd.all", ".I 1\n"}}, Members{{"README", "about"}, {"odd", "x"}});
    CAPTURE(files[0].first);
    for (const Reading& reading : read_in_every_form(files)) {
        CHECK(reading.skips.size() == 1);
        CHECK_THAT(reading.all_skips(),
                   Contains("error") && Contains("odd") && Contains("in doubt") && Contains("--format"));
    }
    const TempDir dir;
    for (const auto& [name, bytes] : files) dir.write(name, bytes);
    CHECK_THAT(InputPlan({dir.path().string()}, {}, "").doubt(), Contains("odd"));
}

TEST_CASE("a doubt that the sample misses is still met by the reader", "[input]") {
    const TempDir dir;
    for (int i = 100; i < 400; ++i) dir.write(std::to_string(i), i == 101 ? "51 0 t 1\n" : one_trec_document);
    const InputPlan plan({dir.path().string()}, {}, "");
    CHECK(plan.doubt().empty());
    CHECK_THAT(read_plan(plan).all_skips(), Contains("error 101 0 0: in doubt"));

    Members members{{"queries.jsonl", json_line("q", "y")}};
    for (int i = 0; i < 300; ++i) members.emplace_back(std::to_string(i) + ".jsonl", json_line("d", "x"));
    members.emplace_back("qrels.txt", "q 0 d 1\n");
    CHECK_THAT(read_input({dir.write("f.tgz", compressed(archived(members, "ustar"), "gzip"))}).all_skips(),
               Contains("error f.tgz/queries.jsonl 0 0: in doubt"));
}

TEST_CASE("an index in CIFF is no document", "[input]") {
    const TempDir dir;
    for (const fs::path& file : {dir.write("a.ciff", "\x02\x08\x01"), dir.write("b", "\x04\x08\x01\x10\x01")})
        CHECK_THAT(read_input({file}).all_skips(), Contains("error") && Contains("mpindex import"));
}

TEST_CASE("names are UTF-8 and stay apart", "[input]") {
    for (const Reading& reading : read_in_every_form({{"caf\xC3\xA9.txt", "x"}}))
        CHECK(reading.ids == Strings{"café.txt"});

    const Members latin{{"caf\x82.txt", "x"}, {"caf\x8A.txt", "y"}};
    const TempDir dir;
    for (const auto& [name, bytes] : latin) dir.write("c/" + name, bytes);
    for (const fs::path& input : {dir.path() / "c", dir.write("c.tar", archived(latin, "ustar"))})
        CHECK(read_input({input}).ids == Strings{"caf%82.txt", "caf%8A.txt"});
    CHECK(read_input({dir.path() / "c/caf\x82.txt"}).ids == Strings{"caf%82.txt"});

    std::string marked = archived({{"é.txt", "x"}}, "zip");
    marked[marked.find("PK\3\4") + 7] |= 8;  // the flag for UTF-8
    marked[marked.find("PK\1\2") + 9] |= 8;
    for (const auto& [zip, ids] :
         {std::pair(archived(latin, "zip"), Strings{"café.txt", "cafè.txt"}), std::pair(marked, Strings{"é.txt"})}) {
        CHECK(read_input({dir.write("c.zip", zip)}).ids == ids);
        CHECK(read_through_pipe(zip).ids == ids);
    }
}

TEST_CASE("an archive that is read from its start never loses members in silence", "[input]") {
    const TempDir dir;
    const std::string image = "\x89PNG" + std::string(3000, '\0');
    const std::string tar = archived({{"a.txt", "a"}, {"b.png", image}, {"c.txt", "c"}}, "ustar");
    const std::string zip = archived({{"a.txt", "a"}, {"b.png", image}, {"c.txt", "c"}}, "zip", "compression=store");
    for (const std::string& whole : {tar, zip}) {
        for (std::size_t kept = 300; kept <= whole.rfind("c.txt"); kept += 53) {
            CAPTURE(whole.size(), kept);
            CHECK_THAT(read_input({dir.write("f.gz", compressed(whole.substr(0, kept), "gzip"))}).all_skips(),
                       Contains("error f.gz 0 0: damaged"));
        }
    }
    std::string lost_header = zip;
    lost_header[lost_header.rfind("PK\3\4")] = 'X';
    CHECK_THAT(read_through_pipe(lost_header).all_skips(), Contains("error pipe 0 0: damaged"));
    CHECK_THAT(read_through_pipe(zip + zip).all_skips(), Contains("joined"));
    CHECK_THAT(read_input({dir.write("f.zip", zip + zip)}).all_skips(), Contains("joined"));
}

TEST_CASE("a damaged file of records loses an unknown number of them, and a damaged text one", "[input]") {
    const TempDir dir;
    const auto cut = [](const std::string& text) {
        const std::string bytes = compressed(text, "gzip");
        return bytes.substr(0, bytes.size() - 4);
    };
    CHECK(read_input({dir.write("f.jsonl.gz", cut(json_line("a", "x")))})
              .tallies.count(std::string(tallies::unknown_loss)) == 1);
    const Reading text = read_input({dir.write("f.txt.gz", cut("some words"))});
    dir.write("c/day1.gz", 'X' + compressed("some words", "gzip").substr(1));
    CHECK_THAT(read_input({dir.path() / "c"}).all_skips(), Contains("error day1.gz 0 0: damaged"));
    CHECK(text.tallies.empty());
    CHECK_THAT(text.all_skips(), Contains("error f.txt.gz 1 0: damaged"));
}

TEST_CASE("a folder that is added gets its name in front of its sources, and not of its files' ids", "[input]") {
    const TempDir dir;
    dir.write("feb/a.txt", "x");
    dir.write("feb/p.jsonl", R"({"text":"y"})");
    const auto plan = [&](const KnownRoots& roots) {
        return InputPlan({(dir.path() / "feb").string()}, {}, "", default_grain_bytes, roots);
    };
    const Reading other = read_plan(plan(Strings{"jan"}));
    CHECK(other.ids == Strings{"a.txt", "feb/p.jsonl:1"});
    CHECK(other.places.at(0) == "feb/a.txt 1 0");
    CHECK(plan(Strings{"jan"}).root().empty());
    CHECK(read_plan(plan(Strings{"feb"})).ids == Strings{"a.txt", "p.jsonl:1"});
    CHECK(plan({}).root() == "feb");
}

TEST_CASE("a file that is rewritten with its old size and time has changed", "[input]") {
    const TempDir dir;
    const fs::path file = dir.write("f.tsv", "a\told\n");
    fs::last_write_time(file, 1000);
    const InputPlan before({file.string()}, {}, "");
    CHECK_NOTHROW(before.check_unchanged());
    // Longer than a tick of the file system's clock.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    dir.write("f.tsv", "a\tnew\n");
    fs::last_write_time(file, 1000);
    CHECK(InputPlan({file.string()}, {}, "").fingerprint(0) != before.fingerprint(0));
    CHECK_THROWS_WITH(before.check_unchanged(), Contains("f.tsv changed"));
}

TEST_CASE("more files than are handled at once keep their order", "[input]") {
    Members members;
    Strings names;
    for (int i = 10000; i < 14200; ++i) members.emplace_back(names.emplace_back(std::to_string(i) + ".txt"), "x");
    const TempDir dir;
    for (const auto& [name, bytes] : members) dir.write("c/" + name, bytes);
    for (const fs::path& input : {dir.path() / "c", dir.write("c.tar", archived(members, "ustar"))}) {
        const bool is_in_order = read_input({input}).ids == names;
        CHECK(is_in_order);
    }
}
