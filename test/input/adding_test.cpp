#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "input/reading.hpp"
#include "support/program.hpp"

using namespace mpindex;
using namespace mpindex::test;
using Catch::Contains;

TEST_CASE("a made-up id never costs a document of another file with the same name", "[input]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const fs::path old_file = dir.write("2023/data/p.jsonl", R"({"text":"january"})");
    const fs::path new_file = dir.write("2024/data/p.jsonl", R"({"text":"february"})");
    const auto add = [&](const fs::path& input, const char* policy) {
        return Words{"add", index, input.string(), "--duplicates", policy};
    };
    for (const bool by_folder : {false, true}) {
        const auto named = [&](const fs::path& file) { return by_folder ? file.parent_path() : file; };
        output_of({"build", named(old_file).string(), "-o", index, "--overwrite"});
        CHECK_THAT(error_of(add(named(new_file), "last")), Contains("p.jsonl:1") && Contains("--moved"));
        CHECK_THAT(error_of(add(new_file, "first")), Contains("--moved"));
        output_of(add(old_file, "last"));
        output_of({"compact", index});
        output_of(add(named(old_file), "last"));
        CHECK(output_of({"count", index, "january"}) == "1\n");
    }
    output_of({"add", index, new_file.string(), "--duplicates", "last", "--moved"});
    CHECK(output_of({"count", index, "january february", "--list", "9"}) == "1\tp.jsonl:1\n");

    output_of({"build", "-", "-o", index, "--overwrite"}, {.input = R"({"text":"january"})"});
    output_of(add("-", "last"), {.input = R"({"text":"february"})"});
    CHECK(output_of({"count", index, "january february", "--list", "9"}) == "2\tstdin:1\tinput-2/stdin:1\n");
}

TEST_CASE("added weights keep the index's scale", "[input]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const Launch second{.input = R"({"id":"b","v":{"fox":0.5}})"};
    output_of({"build", "-", "-o", index, "--vector-field", "v", "--scale", "100"},
              {.input = R"({"id":"a","v":{"fox":1}})"});
    CHECK_THAT(error_of({"add", index, "-", "--scale", "10"}, second, 2), Contains("--scale 100"));
    output_of({"build", "-", "-o", index + "2", "--vector-field", "v", "--scale", "10"}, second);
    CHECK_THAT(error_of({"merge", index, index + "2", "-o", index + "3"}), Contains("differ in --scale"));
    output_of({"add", index, "-"}, second);
    CHECK(output_of({"search", index, "fox"}) == "1\ta\t100.000000\n2\tb\t50.000000\n");
}

TEST_CASE("an added table need not have every keyword, and a build says early that it has seen none", "[input]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string records = dir.write("a.jsonl", R"({"id":"a","text":"fox","lang":"en","year":2020})").string();
    CHECK_THAT(error_of({"build", records, "-o", index, "--keyword", "tongue"}),
               Contains("no sampled record has 'tongue'"));
    output_of({"build", records, "-o", index, "--keyword", "lang", "--number", "year"});
    output_of({"add", index, dir.write("b.tsv", "id\ttext\tlang\nb\tfox\tde\n").string()});
    output_of({"add", index, dir.write("c.tsv", "c\tfox\n").string()});
    CHECK(output_of({"count", index, "fox"}) == "3\n");
    CHECK(output_of({"count", index, "fox", "--by", "lang"}) == "de\t1\nen\t1\n");
}

TEST_CASE("neither a rare remark nor a text's own source puts the text in doubt", "[input]") {
    const TempDir dir;
    const auto skips = [&](const std::string& lines) { return read_input({dir.write("f.jsonl", lines)}).all_skips(); };
    const std::string usual = fmt::format("{{\"text\":\"red fox\"{:4000}}}\n", "");
    const auto noted = [](int words) {
        std::string note;
        while (words-- > 0) note += "word ";
        return fmt::format("{{\"text\":\"ok\",\"note\":\"{}\"}}\n", note);
    };
    std::string many;
    for (int i = 0; i < 200; ++i) many += usual;
    for (const std::string& before : {usual + usual, many}) {
        CHECK(skips(before + noted(99)).empty());
        CHECK_THAT(skips(before + noted(100)), Contains("'note' would be left out"));
    }
    CHECK(
        skips(R"({"doc_id":"a","body":"the red fox ran far","marked_up_doc":"<DATE>1 May</DATE> the red fox ran far"})")
            .empty());
    CHECK_THAT(skips(R"({"id":"a","title":"fox","page":"<p>the red fox ran far</p>"})"),
               Contains("'page' would be left out"));
}

TEST_CASE("added records whose text has another key stop the job", "[input]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    output_of({"build", "-", "-o", index, "--field", "title,text"},
              {.input = R"({"id":"a","title":"t","text":"old"})"});
    const Launch renamed{.input = R"({"id":"b","title":"t","body":"the red fox"})"};
    CHECK_THAT(error_of({"add", index, "-", "--format", "jsonl"}, renamed), Contains("'body' would be left out"));
    output_of({"add", index, "-", "--field", "title,text=body"}, renamed);
    CHECK(output_of({"count", index, "text:fox"}) == "1\n");
}

TEST_CASE("advice can be pasted, source code is no companion, and a long list asks for memory", "[input]") {
    const TempDir dir;
    CHECK_THAT(read_input({dir.write("f.csv", "Document ID,text\nk1,red fox\nk2,grey owl\n")}).all_skips(),
               Contains("--id-field 'Document ID'"));
    dir.write("c/f.jsonl", R"({"id":"a","text":"red fox"})");
    dir.write("c/topics.py", "x");
    CHECK(read_input({dir.path() / "c"}).ids == Strings{"a", "topics.py"});
    std::string list = R"({"text":[0)";
    for (int i = 0; i < 70'000; ++i) list += ",1";
    CHECK_THROWS_AS(read_input({dir.write("g.jsonl", list + "]}")}, {.memory_limit = 1 << 20}), MemoryTooSmall);
}
