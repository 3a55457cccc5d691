#include <sys/resource.h>
#include <sys/stat.h>

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <thread>

#include "input/dry_run.hpp"
#include "input/limits.hpp"
#include "input/reading.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/read_text.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"

using namespace mpindex;
using namespace mpindex::test;
using namespace std::string_literals;
using Catch::Contains;

namespace {

const std::string png = "\x89PNG\r\n\x1A\n\0\0"s;

void write_all(const TempDir& dir, const Members& files) {
    for (const auto& [name, bytes] : files) dir.write(name, bytes);
}

std::string numbered_lines(int count) {
    std::string lines;
    for (int i = 0; i < count; ++i) lines += json_line(std::to_string(i), std::to_string(i * 7919 % 10007));
    return lines;
}

}  // namespace

TEST_CASE("compressed files are read whole, joined or not, and never pass for whole when cut", "[input]") {
    const TempDir dir;
    const std::string lines = numbered_lines(300);
    for (const std::string filter : {"gzip", "zstd", "xz", "bzip2", "compress"}) {
        CAPTURE(filter);
        const std::string bytes = compressed(lines, filter.c_str());
        CHECK(read_input({dir.write("f.jsonl.0Z", bytes)}).ids.size() == 300);
        CHECK(read_text_file(dir.write("topics", compressed("\xEF\xBB\xBFq\n", filter.c_str()))) == "q\n");
        if (filter == "compress") continue;  // it has no end mark
        const Reading joined = read_input({dir.write("f", bytes + bytes)}, {.grain_bytes = 1000});
        CHECK(joined.ids.size() == 600);
        CHECK(joined.grains > 10);
        for (const std::size_t cut : {std::size_t{1}, std::size_t{12}, bytes.size() / 2, bytes.size() - 11}) {
            CAPTURE(cut);
            const fs::path file = dir.write("f.jsonl.gz", bytes.substr(0, bytes.size() - cut));
            const Reading reading = read_input({file});
            CHECK(reading.skips.size() == 1);
            CHECK_THAT(reading.all_skips(), Contains("error f.jsonl.gz 0 0: damaged") && Contains("is truncated"));
            CHECK_THROWS_WITH(read_text_file(file), Contains("f.jsonl.gz") && Contains("truncated"));
        }
    }
    std::string flipped = compressed(lines, "gzip");
    flipped[flipped.size() - 6] ^= 1;
    CHECK_THAT(read_input({dir.write("f.gz", flipped)}).all_skips(), Contains("checksum"));
    CHECK_THAT(read_input({dir.write("f.gz", compressed(lines, "gzip") + lines)}).all_skips(), Contains("damaged"));
}

TEST_CASE("archives are read like folders, however they are shared out", "[input]") {
    const std::string long_name = std::string(120, 'n') + ".txt";
    const Members members{{"./d/", ""},
                          {"./d/b.html", "<p>b"},
                          {"a.jsonl.gz", compressed(json_line("j", "x"), "gzip")},
                          {".git/config", "hidden"},
                          {"in.tar", archived({{"i.txt", "i"}}, "ustar")},
                          {"l.tsv", "1\tone\n2\ttwo\n3\t" + std::string(100, ' ') + "three\n"},
                          {"p.png", png},
                          {"skip.txt", "s"},
                          {long_name, "n"}};
    const Members archives{{"f.tar", archived(members, "pax")},
                           {"f.tar", archived(members, "gnutar")},
                           {"f.tgz", compressed(archived(members, "pax"), "gzip")},
                           {"f.zip", archived(members, "zip")},
                           {"f.zip", archived(members, "zip", "compression=store,zip64")},
                           {"f.zip.gz", compressed(archived(members, "zip"), "gzip")}};
    const TempDir dir;
    for (const auto& [name, bytes] : archives) {
        for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{50}}) {
            CAPTURE(name, grain_bytes);
            const ReadSettings settings{{.exclude = {"skip.*"}}, grain_bytes};
            const Reading reading = read_input({dir.write(name, bytes)}, settings);
            CHECK(reading.all_documents() == "d/b=b; j=x; in.tar/i.txt=i; 1=one; 2=two; 3=three; " + long_name + "=n");
            CHECK(reading.places.at(5) == name + "/l.tsv 3 3");
            CHECK(reading.all_skips() == "note " + name + "/p.png 0 0: binary file: the file is binary, not text");
            CHECK(reading.tallies.size() == 2);
            for (const std::size_t kept : {bytes.size() - 12, bytes.size() / 2, std::size_t{100}}) {
                CAPTURE(kept);
                CHECK_THAT(read_input({dir.write(name, bytes.substr(0, kept))}, settings).all_skips(),
                           Contains("error " + name) && Contains("truncated"));
            }
        }
    }
    const std::string tar = archived({{"a.txt", "a"}}, "ustar");
    CHECK_THAT(read_input({dir.write("f.tar", tar.substr(0, 1024))}).all_skips(), Contains("truncated"));
    CHECK(read_input({dir.write("f.tar", tar + tar)}).ids.size() == 2);
    CHECK(read_input({dir.write("f.tar", tar), dir.write("g.tar", tar)}).ids == Strings{"f.tar/a.txt", "g.tar/a.txt"});
    CHECK(InputPlan({dir.write("f.tar", archives[0].second).string()}, {}, "", 50).summaries().size() > 5);

    std::string zip = archived({{"a.txt", "red fox"}, {"b.txt", "b"}}, "zip", "compression=store");
    zip[zip.find("red fox")] = 'b';
    const Reading damaged = read_input({dir.write("f.zip", zip)});
    CHECK(damaged.ids == Strings{"b.txt"});
    CHECK_THAT(damaged.all_skips(), Contains("f.zip/a.txt") && Contains("checksum"));
}

TEST_CASE("a folder is read in byte order of its paths", "[input]") {
    const TempDir dir;
    write_all(dir, {{"c/a/b.txt", ""}, {"c/a.txt", ""}, {"c/a0.txt", ""}, {"c/B.txt", ""}, {"d/a.txt", ""}});
    const fs::path c = dir.path() / "c";
    CHECK(read_input({c}).ids == Strings{"B.txt", "a.txt", "a/b.txt", "a0.txt"});
    CHECK(read_input({dir.path() / "d/", c / "a/.", c / "B.txt"}).ids == Strings{"d/a.txt", "a/b.txt", "B.txt"});
    const Strings same_names = read_input({c / "a.txt", dir.path() / "d/a.txt"}).ids;
    CHECK(same_names == Strings{"c/a.txt", "d/a.txt"});
    CHECK(read_input({c}, {{.include = {"a*.txt"}}}).ids == Strings{"a.txt", "a0.txt"});
    CHECK(read_input({c}, {{.exclude = {"a", "B.*"}}}).ids == Strings{"a.txt", "a0.txt"});
    CHECK(read_input({dir.path()}, {{.include = {"c/**/a.txt", "**/b.txt"}}}).ids == Strings{"c/a.txt", "c/a/b.txt"});
    CHECK(read_input({c}, {{.include = {"none"}}}).tallies.begin()->second == 4);
}

TEST_CASE("a walk lists what is no part of the collection", "[input]") {
    const TempDir dir;
    SECTION("hidden files, the output and an image") {
        write_all(dir, {{"a.txt", "x"}, {".git/HEAD", "y"}, {"b.png", png}, {"README", "r"}, {"_SUCCESS", ""}});
        const ReadSettings settings{.output = dir.path() / "idx"};
        const auto plan = [&] { return InputPlan({dir.path().string()}, {}, settings.output); };
        const std::uint64_t before = plan().fingerprint(0);
        dir.write("idx/manifest.json", "{}");
        CHECK(plan().fingerprint(0) == before);
        const Reading reading = read_input({dir.path()}, settings);
        CHECK(reading.ids == Strings{"README", "a.txt"});
        CHECK_THAT(reading.all_skips(), Contains("note b.png 0 0: binary file") && Contains("note _SUCCESS"));
        CHECK(read_input({dir.path()}, {{.hidden = true}, 100, 100, settings.output}).ids.at(0) == ".git/HEAD");
        dir.write("a.txt", "xy");
        CHECK(plan().fingerprint(0) != before);
    }
    SECTION("links") {
        write_all(dir, {{"c/a.txt", "x"}, {"far/b.txt", "y"}});
        fs::create_symlink("..", dir.path() / "far/up");
        fs::create_symlink("../far", dir.path() / "c/linked");
        fs::create_symlink("a.txt", dir.path() / "c/same.txt");
        fs::create_symlink("gone", dir.path() / "c/z");
        const Reading reading = read_input({dir.path() / "c"});
        CHECK(reading.ids == Strings{"a.txt", "linked/b.txt", "same.txt"});
        CHECK_THAT(reading.all_skips(),
                   Contains("note linked/up/c 0 0: folder already read") && Contains("error z 0 0: broken link"));
    }
}

TEST_CASE("a pipe is read once, whatever it holds", "[input]") {
    const TempDir dir;
    const fs::path pipe = dir.path() / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    const Members cases{{json_line("a", "x"), "a=x"},
                        {compressed("a\tx\nb\ty\n", "zstd"), "a=x; b=y"},
                        {archived({{"a.txt", "x"}}, "zip"), "a.txt=x"},
                        {"plain words\n", ""},
                        {"", ""}};
    for (const auto& one : cases) {
        const std::jthread writer([&] { File::create(pipe).write(one.first); });
        const InputPlan plan({pipe.string()}, {}, "");
        CHECK(plan.summaries().at(0).kind == UnitKind::pipe);
        CHECK(read_plan(plan).all_documents() == one.second);
    }
    CHECK_THAT(read_input({dir.path()}).all_skips(), Contains("not a regular file"));
}

TEST_CASE("a wrong option, or an input that is missing or has changed, throws", "[input]") {
    const TempDir dir;
    CHECK_THROWS_WITH(read_input({dir.path() / "absent"}), Contains("absent") && Contains("No such file"));
    CHECK_THROWS_AS(read_input({dir.path()}, {{.format = "xls"}}), UsageError);
    CHECK_THROWS_AS(read_input({dir.path()}, {{.encoding = "klingon"}}), UsageError);
    CHECK_THROWS_AS(read_input({"-", "-"}), UsageError);
    for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{100}}) {
        const fs::path file = dir.write("f.jsonl", numbered_lines(20));
        const InputPlan plan({file.string()}, {}, "", grain_bytes);
        fs::last_write_time(file, 1000);
        CHECK_THROWS_WITH(read_plan(plan), Contains("f.jsonl changed"));
        fs::remove(file);
        CHECK_THROWS_AS(read_plan(plan), IoError);
    }
}

TEST_CASE("many files are read with few open", "[input]") {
    const TempDir dir;
    for (int i = 0; i < 200; ++i) dir.write(fs::path(std::to_string(i)) / "f.txt", "x");
    rlimit limit{};
    REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    const rlimit low{32, limit.rlim_max};
    REQUIRE(setrlimit(RLIMIT_NOFILE, &low) == 0);
    CHECK(read_input({dir.path()}).ids.size() >= 200);
    setrlimit(RLIMIT_NOFILE, &limit);
}

TEST_CASE("what does not fit in memory names a limit that works", "[input]") {
    const std::string text(300'000, 'x');
    const Members files{{"f.jsonl", json_line("a", text)},
                        {"f.txt", text},
                        {"f.csv", "a,\"" + text + "\""},
                        {"f.trec", "<DOC><DOCNO>a</DOCNO>" + text + "</DOC>"},
                        {"f.warc", warc_response("<a>", "Content-Encoding: gzip\r\n", compressed(text, "gzip"))},
                        {"f.txt.xz", compressed("x", "xz")},
                        {"f.txt.zst", compressed("x", "zstd")}};
    const TempDir dir;
    for (const auto& file : files) {
        CAPTURE(file.first);
        const fs::path path = dir.write(file.first, file.second);
        ReadSettings settings{.grain_bytes = 50'000, .memory_limit = 1000};
        try {
            (void)read_input({path}, settings);
            FAIL("it fitted");
        } catch (const MemoryTooSmall& error) {
            CHECK_THAT(error.what(), Contains(file.first));
            settings.memory_limit = error.needed_bytes();
        }
        const bool is_same = read_input({path}, settings).documents == read_input({path}).documents;
        CHECK(is_same);
    }
    const std::string video = warc_response("<v>", "Content-Type: video/mp4\r\n", text) + warc_response("<a>", "", "x");
    CHECK(read_input({dir.write("f.warc", video)}, {.grain_bytes = 50'000, .memory_limit = 1000}).all_documents() ==
          "<a>=x");
}

TEST_CASE("what is past a limit is skipped, in little memory", "[input]") {
    const TempDir dir;
    const std::string mebibyte = compressed(std::string(1 << 20, 'x'), "zstd");
    std::string bomb = compressed("a\t", "zstd");
    for (std::uint64_t size = 0; size < max_record_bytes; size += 1 << 20) bomb += mebibyte;
    const Reading reading =
        read_input({dir.write("f.tsv.zst", bomb + compressed("\nb\ty\n", "zstd"))}, {.memory_limit = 8 << 20});
    CHECK(reading.places == Strings{"f.tsv.zst 2 2"});
    CHECK_THAT(reading.all_skips(), Contains("1 1: record too large"));

    std::string nested = "x";
    for (unsigned depth = 0; depth < max_container_depth; ++depth) {
        nested = depth % 2 == 0 ? compressed(nested, "gzip") : archived({{"m.txt", nested}}, "ustar");
    }
    CHECK(read_input({dir.write("f", nested)}).ids.size() == 1);
    CHECK_THAT(read_input({dir.write("f", compressed(nested, "gzip"))}).all_skips(), Contains("nested too deeply"));
}

TEST_CASE("a dry run describes each kind of file", "[input]") {
    const TempDir dir;
    const std::string record = R"({"_id":"d","title":"T","text":"red\nfox","year":1})";
    write_all(dir, {{"a.jsonl", record},
                    {"b.jsonl", record + "\n" + record},
                    {"c.png", png},
                    {"d.csv", "id,claim\n1,x"},
                    {".e", ""}});
    for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{20}}) {
        CHECK_THAT(describe_input(InputPlan({dir.path().string()}, {}, "", grain_bytes)),
                   Contains("2 files: jsonl\n  id:        _id\n  text:      title, text\n  left out:  year (") &&
                       Contains("T | red fox") && Contains("1 file: skipped (binary file)") &&
                       Contains("1 file: error (no text field)") && Contains("hidden files and folders left out: 1"));
    }
}
