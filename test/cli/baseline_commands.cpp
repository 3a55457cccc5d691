#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "searchable.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;
using test::Searchable;
using test::Words;

namespace {

/// With enough others that a term of two documents is rare.
Searchable dens_among_others() {
    std::string records = R"({"id":"a#1","text":"fox den den x café"}
{"id":"a#2","text":"a den in the hill"}
{"id":"b#1","text":"the hill"}
)";
    for (int i = 0; i < 20; ++i) records += R"({"text":"other","id":")" + std::to_string(i) + "\"}\n";
    return Searchable({"--store", "--analyzer", "english"}, records);
}

}  // namespace

TEST_CASE("--explain shows the query that feedback made, and each term's part of a score", "[baselines]") {
    const Searchable small = dens_among_others();
    CHECK(output_of({"search", small.index, "foxes", "--model", "impact", "--feedback", "rm3", "--explain"}) ==
          "expanded\tfox^0.6667 den^0.3333\n"
          "1\ta#1\t1.333333\n\tfox^0.6667\t0.666667\n\tden^0.3333\t0.666667\n"
          "2\ta#2\t0.333333\n\tden^0.3333\t0.333333\n");
    const auto answer =
        nlohmann::json::parse(output_of({"search", small.index, "\"den of a hill\"", "--feedback", "rocchio",
                                         "--fb-terms", "1", "--explain", "--json", "--no-text"}));
    CHECK(answer["expanded"] == R"([{"term":"\"den ? ? hill\"","weight":1},{"term":"den","weight":0.75}])"_json);
    CHECK(answer["hits"][1]["explanation"][0]["score"] == answer["hits"][1]["score"]);
    CHECK_FALSE(answer["hits"][0].contains("text"));

    CHECK_THAT(error_of({"search", Searchable(Words()).index, "fox", "--feedback", "rm3"}),
               Contains("build it with --store"));
    CHECK_THAT(error_of({"search", small.index, "fox", "--fb-docs", "3"}, {}, 2), Contains("need --feedback"));
    CHECK_THAT(error_of({"search", small.index, "fox", "--feedback", "rm3", "--original-weight", "2"}, {}, 2),
               Contains("between 0 and 1"));
}

TEST_CASE("run takes syntax, candidates, exclusions and passages, alone and on ranks", "[baselines]") {
    const Searchable small = dens_among_others();
    const std::string topics = small.file("topics", "1\thill -den\n2\tfox\n");
    const auto run = [&](Words words, int ranks = 0) {
        words.insert(words.begin(), {"run", small.index, topics, "-o", "-", "--model", "impact", "--tag", "t"});
        return output_of(words, {.ranks = ranks});
    };
    CHECK(run({"--syntax"}) == "1 Q0 b#1 1 1.000000 t\n2 Q0 a#1 1 1.000000 t\n");
    CHECK(run({"--max-passage", "#"}) == "1 Q0 a 1 2.000000 t\n1 Q0 b 2 1.000000 t\n2 Q0 a 1 1.000000 t\n");
    const Words together{"--rescore",  small.file("run", "2 Q0 b#1 1 9 x\n2 Q0 a#2 2 8 x\n2 Q0 a#1 3 7 x\n"),
                         "--exclude",  small.file("qrels", "2 0 a#1 1\n2 0 a#2 0\n"),
                         "--feedback", "rm3"};
    for (const int ranks : {0, 2}) CHECK(run(together, ranks) == "2 Q0 a#2 1 0.333300 t\n2 Q0 b#1 2 0.000000 t\n");
    CHECK_THAT(
        run({"--json", "--text", "--max-passage", "#", "--syntax"}),
        Catch::StartsWith(
            R"({"qid":"1","query":"hill -den","hits":[{"rank":1,"score":1,"id":"b","source":"in.jsonl","record":3,"text":"the hill","passage":"b#1"}]})"
            "\n"));
    CHECK_THAT(error_of({"run", small.index, topics, "--rescore", "", "-o", "-"}, {}, 2),
               Contains("--rescore is empty"));
    CHECK_THAT(run({"--json"}), !Contains("\"text\""));
    CHECK_THAT(error_of({"run", small.index, small.file("bad", "7\t(fox\n"), "--syntax", "-o", "-"}),
               Contains("topic 7") && Contains("never closed"));
}

TEST_CASE("get gives a document's vector, and terms the counts of a list", "[baselines]") {
    const Searchable small;
    CHECK(output_of({"get", small.index, "b", "--vector"}) == "fox\t2\nred\t2\n");
    CHECK(output_of({"get", small.index, "c", "b", "--vector"}) == "c\tden\t1\nc\towl\t1\nb\tfox\t2\nb\tred\t2\n");
    const Searchable weights({"--vector-field", "vector", "--store"},
                             R"({"id":"a","text":"hen","vector":{"fox":30,"##es":1}})");
    CHECK_THAT(output_of({"get", weights.index, "a", "--vector", "--json"}),
               Contains(R"("vector":{"##es":1,"fox":30})"));
    CHECK_THAT(error_of({"terms", small.index, "--field", ""}, {}, 2), Contains("--field is empty"));
    CHECK(output_of({"terms", small.index, "red", "--terms", "-"}, {.input = "foxes\r\n\r\nden\r\n"}) ==
          "red\t2\t3\nfoxes\t0\t0\nden\t1\t1\n");
}
