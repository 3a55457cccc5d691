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

constexpr std::string_view first_article =
    R"({"id":"a", "title":"red fox","text":"an owl","lang":["de","en"],"n":0.1,"day":"2024-06-01"})";

Searchable three_articles() {
    return Searchable(
        {"--field", "title,text", "--keyword", "lang", "--number", "n", "--date", "day", "--store-records"},
        std::string(first_article) + R"(
{"id":"b","title":"owl","text":"fox den fox","lang":"en","n":7}
{"id":"c","title":"hen","text":"a fox"}
)");
}

}  // namespace

TEST_CASE("a filter and field weights reach search, count and run", "[fields]") {
    const Searchable small = three_articles();
    const std::string topics = small.file("topics", "1\tfox\n");
    CHECK(output_of({"search", small.index, "fox", "--filter", "lang:de"}) ==
          output_of({"search", small.index, "fox", "-k", "1"}));
    CHECK(output_of({"count", small.index, "fox", "--filter", "n:>1", "--list", "3"}) == "1\tb\n");
    CHECK(output_of({"count", small.index, "--queries", topics, "--field-weights", "text=2"}) == "1\t2\n");
    CHECK_THAT(
        output_of({"run", small.index, topics, "-o", "-", "--field-weights", "title=0.1,text", "--filter", "lang:en"}),
        Catch::Matches("1 Q0 b 1 .*\n1 Q0 a 2 .*\n"));
    CHECK_THAT(error_of({"run", small.index, topics, "-o", "-", "--model", "bm25f", "--b", "0.5"}, {}, 0),
               Contains("bm25f (k1 0.9, b 0.5)"));

    for (Words words :
         {Words{"search", small.index, "--queries", topics}, Words{"count", small.index, "--queries", topics},
          Words{"run", small.index, topics, "-o", "-"}}) {
        for (const auto& [option, value, cause] : {std::tuple{"--filter", "lnag:en", "lang"},
                                                   {"--field-weights", "titel=2", "title"},
                                                   {"--field-weights", "title=2x", "NAME=NUMBER"}}) {
            words.insert(words.end(), {option, value});
            CHECK_THAT(error_of(words, {}, 2), Contains(cause) && !Contains("line 1"));
            words.resize(words.size() - 2);
        }
    }
}

TEST_CASE("count --by gives each value's documents, most first", "[fields]") {
    const Searchable small = three_articles();
    CHECK(output_of({"count", small.index, "fox", "--by", "lang"}) == "en\t2\nde\t1\n");
    CHECK(output_of({"count", small.index, "fox", "--by", "n", "--filter", "den"}) == "7\t1\n");
    for (const int ranks : {0, 2}) {
        CHECK(output_of({"count", small.index, "--queries", "-", "--by", "lang"},
                        {.ranks = ranks, .input = "hen\nq\towl\n"}) == "\nq\ten\t2\nq\tde\t1\n\n");
    }
    CHECK_THAT(error_of({"count", small.index, "--queries", small.file("q", "fox\n"), "--by", "title"}, {}, 2),
               Contains("title"));
}

TEST_CASE("get gives records as they were, and JSON has fields by name", "[fields]") {
    const Searchable small = three_articles();
    CHECK(output_of({"get", small.index, "a", "--record"}) == std::string(first_article) + '\n');
    const auto got = nlohmann::json::parse(output_of({"get", small.index, "a", "--json", "--record"}));
    CHECK(got["fields"] == R"({"title":"red fox","text":"an owl","lang":["de","en"],"n":0.1,"day":"2024-06-01"})"_json);
    CHECK(nlohmann::json::parse(got["original"].get<std::string>()) == nlohmann::json::parse(first_article));
    CHECK_THAT(output_of({"search", small.index, "hen", "--json"}),
               Contains(R"("fields":{"title":"hen","text":"a fox"})"));
    CHECK_THAT(error_of({"get", Searchable().index, "a", "--record"}), Contains("--store-records"));
}

TEST_CASE("stats, terms, postings and export go by field", "[fields]") {
    const Searchable small = three_articles();
    const auto fields = nlohmann::json::parse(output_of({"stats", small.index, "--json"}))["fields"];
    CHECK(fields["text"] == R"({"kind":"text","documents":3,"tokens":7,"postings":6})"_json);
    CHECK(fields["day"] == R"({"kind":"date"})"_json);
    CHECK(output_of({"terms", small.index, "--field", "text", "--prefix", "f"}) == "fox\t2\t3\n");
    CHECK(output_of({"terms", small.index, "--field", "lang"}) == "de\t1\t1\nen\t2\t2\n");
    CHECK_THAT(error_of({"terms", small.index}, {}, 0), Contains("this is the field title"));
    CHECK(output_of({"postings", small.index, "fox", "--field", "text"}) == "b\t2\t0,2\nc\t1\t1\n");
    CHECK(output_of({"postings", small.index, "en", "--field", "lang"}) == "a\nb\n");

    const Searchable flat({}, R"({"id":"a","text":"an owl"}
{"id":"b","text":"fox den fox"}
{"id":"c","text":"a fox"}
)");
    CHECK(output_of({"export", small.index, "--to", "hadoop", "--field", "text", "-o", "-"}) ==
          output_of({"export", flat.index, "--to", "hadoop", "-o", "-"}));
    output_of({"export", small.index, "--to", "pisa", "--field", "text", "-o", small.index + "-x"});
    output_of({"export", flat.index, "--to", "pisa", "-o", flat.index + "-x"});
    CHECK(read_file(small.index + "-x.sizes") == read_file(flat.index + "-x.sizes"));
    const test::Outcome ciff = test::run_mpindex({"export", small.index, "--to", "ciff", "-o", "-"});
    CHECK_THAT(ciff.out, Contains("Field: title."));
    CHECK_THAT(ciff.err, Contains("only the field title"));
    CHECK_THAT(error_of({"export", small.index, "--to", "ciff", "--field", "lang", "-o", "-"}, {}, 2),
               Contains("text or weights"));
}

TEST_CASE("a snippet marks words only in the fields that are searched", "[fields]") {
    const Searchable small = three_articles();
    CHECK_THAT(
        output_of({"search", small.index, "owl fox", "--filter", "n:7", "--snippets", "--field-weights", "title"}),
        Contains("[owl]") && !Contains("[fox]"));
}

TEST_CASE("the report lists fields, and fits no law to weights", "[fields]") {
    CHECK_THAT(output_of({"report", three_articles().index, "-o", "-"}),
               Contains(">text<td>3<td>7<td>6") && Contains(">keyword<") && Contains("text:fox") && Contains("Zipf"));
    const Searchable weights({"--vector-field", "vector"}, R"({"id":"a","vector":{"fox":30,"owl":1}})");
    CHECK_THAT(output_of({"report", weights.index, "-o", "-"}),
               Contains(">weights<td>1<td>31<td>2") && !Contains("Zipf") && !Contains("stemmer"));
}

TEST_CASE("topics as vectors and as repeated tokens give the dot product", "[fields]") {
    const Searchable small({"--vector-field", "vector"}, R"({"id":"a","vector":{"Fox":3,"##es":1}}
{"id":"b","vector":{"Fox":1,"##es":4}}
)");
    for (const char* topics : {"1\tFox Fox ##es\n", R"({"id":1,"vector":{"Fox":2,"##es":1,"owl":0}})",
                               R"({"id":1,"content":"foxes","vector":{"Fox":2.0,"##es":1}})"}) {
        CAPTURE(topics);
        const std::string file = small.file("topics", topics);
        CHECK(output_of({"run", small.index, file, "-o", "-"}, {.ranks = topics[0] == '{' ? 2 : 0}) ==
              "1 Q0 a 1 7.000000 mpindex\n1 Q0 b 2 6.000000 mpindex\n");
        CHECK(output_of({"search", small.index, "--queries", file, "-k", "1", "--plain"}) == "1\t1\ta\t7.000000\n");
    }
    CHECK_THAT(error_of({"run", small.index, small.file("t", R"({"id":1,"vector":{"Fox":-1}})"), "-o", "-"}),
               Contains("line 1: the weight of 'Fox'"));
}

TEST_CASE("on an index of text, a topic's text comes before its vector, and --pretokenized skips the analyzer",
          "[fields]") {
    const Searchable small;
    const std::string both = small.file("both", R"({"id":1,"text":"owls","vector":{"fox":1}})");
    CHECK(output_of({"count", small.index, "--queries", both}) == "1\t1\n");
    CHECK(output_of({"count", small.index, "--queries", both, "--topic-field", "vector"}) == "1\t2\n");
    CHECK(output_of({"count", small.index, "foxes", "--pretokenized"}) == "0\n");
    CHECK(output_of({"run", small.index, small.file("t", "1\tfoxes\n2\towl\n"), "--pretokenized", "--model", "impact",
                     "-o", "-"}) == "2 Q0 c 1 1.000000 mpindex\n");
}

TEST_CASE("SciFact with two fields scores what Anserini's multifield index does", "[fields][optional]") {
    const auto scifact = test::sample("judged/scifact");
    if (!scifact) return;
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string run = (dir.path() / "run").string();
    const std::string qrels = (*scifact / "qrels/test.tsv").string();
    output_of({"build", (*scifact / "corpus").string(), "-o", index, "--analyzer", "english", "--field", "title,text"});
    output_of(
        {"run", index, (*scifact / "queries.jsonl").string(), "--only-judged", qrels, "--remove-query", "-o", run});
    CHECK_THAT(output_of({"eval", "-c", "-m", "ndcg_cut.10", "-m", "recall.100", qrels, run}),
               Catch::Matches("recall_100 *\tall\t0.9076\nndcg_cut_10 *\tall\t0.6647\n"));
}
