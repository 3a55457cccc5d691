#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "searchable.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;
using test::Searchable;
using test::Words;

TEST_CASE("--queries reads topics in JSON, markup and tables, from a file or a pipe", "[count][search]") {
    const Searchable small;
    for (const char* topics : {
             "{\"_id\":\"7\",\"text\":\"red fox\"}\n{\"_id\":\"8\",\"text\":\"owl\"}\n",
             "[\n {\"qid\": 7,\n  \"query\": \"red fox\"},\n {\"qid\": 8, \"query\": \"owl\"}\n]\n",
             "<top>\n<num> 7\n<title> red fox\n<desc> den\n</top>\n<top><num>8<title>owl</top>\n",
             "\uFEFFquery,qid\r\n\"red\r\nfox\",7\r\nowl,8\r\n",
             "qid\tnote\ttext\n7\tden\tred fox\n8\t\towl\n",
         }) {
        CAPTURE(topics);
        const std::string file = small.file("q", topics);
        CHECK(output_of({"count", small.index, "--queries", file, "--phrase"}) == "7\t2\t3\n8\t1\t1\n");
        CHECK(output_of({"count", small.index, "--queries", "-", "--phrase"}, {.input = topics}) ==
              "7\t2\t3\n8\t1\t1\n");
        CHECK_THAT(output_of({"search", small.index, "--queries", file, "-k", "1"}),
                   Catch::StartsWith("7\t1\tb\t") && Contains("\n8\t1\tc\t"));
    }
    CHECK(output_of({"count", small.index, "--queries", small.file("q", "My queries\n\nqid;query\n7;owl\n")}) ==
          "7\t1\n");
    const std::string nested = small.file("q", R"({"id":"x","text":"fox","meta":{"hint":"owl"}})");
    CHECK(output_of({"count", small.index, "--queries", nested, "--topic-field", "meta.hint"}) == "x\t1\n");
}

TEST_CASE("plain lines stay queries, whatever they resemble", "[count]") {
    const Searchable small;
    for (const char* first : {"1:fox", "1,fox", "1 fox", "{fox}", "[fox]", "<fox>", "topic question fox"}) {
        CAPTURE(first);
        CHECK(output_of({"count", small.index, "--plain", "--queries",
                         small.file("q", fmt::format("{}\nid,query\n", first))}) == "1\t2\n2\t0\n");
    }
}

TEST_CASE("every line of standard input gets one answer, and a CR inside it ends nothing", "[count][search][get]") {
    const Searchable small;
    const auto lines_of = [](const Words& words, const std::string& input) {
        return std::ranges::count(test::run_mpindex(words, {.input = input}).out, '\n');
    };
    CHECK(lines_of({"search", small.index, "--json", "--queries", "-"}, "red\rfox\nfox\r\r\n\n") == 3);
    CHECK(lines_of({"search", small.index, "--json", "--queries", "-"}, "{\"text\":\"a\"}\n{\n\n{\"text\":\"b\"}\n") ==
          4);
    CHECK(lines_of({"get", small.index, "--json", "--ids", "-"}, "a\rb\nc\n") == 2);
    for (const int ranks : {0, 2}) {
        const test::Outcome counted = test::run_mpindex({"count", small.index, "--queries", "-"},
                                                        {.ranks = ranks, .input = "den\rfox\n\n(\nowl\n"});
        CHECK(counted.out == "1\t3\n\n\n4\t1\n");
        CHECK_THAT(counted.err, Contains("standard input, line 3: bad query"));
        CHECK(counted.status == 1);
    }
}

TEST_CASE("count answers a line before the next is sent", "[count]") {
    const Searchable small;
    const auto [line, answer] =
        GENERATE(table<std::string, std::string>({{"fox", "1\t2\n"}, {R"({"id":"q","text":"owl"})", "q\t1\n"}}));
    Words command{"bash", "-c",
                  R"(coproc "$@"; echo "$0" >&"${COPROC[1]}"; read -rt 60 -u "${COPROC[0]}" && echo "$REPLY")", line};
    std::ranges::copy(test::mpindex_command({"count", small.index, "--queries", "-"}), std::back_inserter(command));
    CHECK(test::Process(command).wait().out == answer);
}

TEST_CASE("a topic may repeat its words far beyond the limit on a query's terms", "[run]") {
    const Searchable small;
    std::string topic = "1\towl";
    for (int i = 0; i < 30'000; ++i) topic += " fox";
    CHECK_THAT(output_of({"run", small.index, small.file("topics", topic), "-o", "-"}), Catch::StartsWith("1 Q0 b 1 "));
}
