#include <catch2/catch.hpp>

#include "searchable.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;
using test::Searchable;
using test::Words;

TEST_CASE("wrong usage exits with 2 and names the option", "[cli]") {
    const auto [arguments, cause] = GENERATE(table<test::Words, std::string>({
        {{"frobnicate"}, "frobnicate"},
        {{"--quiet", "build"}, "must come first"},
        {{"build", "in"}, "-o"},
        {{"build", "in", "-o"}, "a value must follow -o;"},
        {{"build", "in", "-o", "out", "-o", "other"}, "give --output only once"},
        {{"build", "in", "-o", "out", "--fromat", "csv"}, "there is no option '--fromat'"},
        {{"build", "in", "-o", "out", "--format", "json"}, "--format cannot be 'json'; choose from auto, "},
        {{"build", "in", "-o", "out", "--partitions", "4294967300"}, "out of range"},
        {{"stats", "one", "two"}, "'two' is one argument too many"},
        {{"stats", "one", "--", "two"}, "'two' is one argument too many"},
        {{"build", "-o", "out"}, "input"},
        {{"build", "in", "-o", "out", "--partitions", "3"}, "power of two"},
        {{"build", "in", "-o", "out", "--scratch", "./out/tmp"}, "--scratch"},
        {{"build", "in", "-o", "out", "--memory", "lots"}, "256M"},
        {{"build", "in", "-o", "out", "--inverters", "-1"}, "--inverters"},
        {{"build", "in", "-o", "out", "--max-errors", "3"}, "--on-error skip"},
        {{"build", "in", "-o", "out", "--on-error", "skip", "--max-errors", "3x"}, "0.5%"},
    }));
    CHECK_THAT(error_of(arguments, {}, 2), Contains(cause));
}

TEST_CASE("wrong use of search, count and run is refused with status 2", "[search]") {
    const Searchable small;
    const std::vector<std::pair<Words, std::string>> cases{
        {{"search", small.index, "fox AND (owl"}, "  fox AND (owl\n          ^"},
        {{"count", small.index, "\"fox"}, "never closed"},
        {{"search", small.index}, "QUERY or --queries"},
        {{"count", small.index, "fox", "--queries", "-"}, "QUERY or --queries"},
        {{"count", small.index, "fox", "--plain", "--phrase"}, "not both"},
        {{"search", small.index, "fox", "-k", "0"}, "at least 1"},
        {{"search", small.index, "fox", "--b", "7"}, "between 0 and 1"},
        {{"search", small.index, "fox", "--mu", "5"}, "bm25 has no --mu"},
        {{"count", small.index, "fox", "-old"}, "put -- before the query"},
        {{"search", small.index, "-hash sort"}, "put -- before the query"},
        {{"search", small.index, "fox", "-k2x"}, "put -- before the query"},
        {{"search", small.index, "--json", "-x"}, "put -- before the query"},
        {{"search", small.index, "fox", "--b", "-0.5"}, "between 0 and 1"},
        {{"analyze", "-hash"}, "put -- before the text"},
        {{"postings", small.index, "-hash"}, "put -- before the term"},
        {{"get", small.index, "-hash"}, "put -- before the id"},
        {{"delete", small.index, "a", "-hash"}, "put -- before the id"},
        {{"run", small.index, "topics", "-o", "-", "--tag", "a b"}, "tag"},
    };
    for (const auto& [arguments, cause] : cases) CHECK_THAT(error_of(arguments, {}, 2), Contains(cause));
}

TEST_CASE("words after -- are text wherever it stands, and so are ++ and the names of commands", "[cli]") {
    const Searchable small;
    CHECK(output_of({"count", small.index, "fox", "OR", "owl", "--", "-red"}) ==
          output_of({"count", small.index, "fox OR owl -red"}));
    CHECK(output_of({"count", small.index, "fox", "--list", "1", "--", "-red"}) == "0\n");
    CHECK(output_of({"analyze", "--analyzer", "Whitespace", "C", "++", "build", "--", "--help", "-x"}) ==
          "C\n++\nbuild\n--help\n-x\n");
}

TEST_CASE("the help gives choices and defaults, and none for a limit that is off", "[cli]") {
    const std::string build = output_of({"build", "--help"});
    CHECK_THAT(build, Contains("--on-error fail|skip") && Contains("(default: positions)"));
    CHECK(output_of({"help", "build"}) == build);
    CHECK_THAT(output_of({"--help"}), Contains("\n  verify "));
    CHECK_THAT(output_of({"eval", "--help"}), Contains("--Max_retrieved_per_topic N") && !Contains("1844"));
}

TEST_CASE("the help lists the usual options before its other sections", "[cli]") {
    const auto [command, usual, heading, rare] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"build", "--store ", "Analysis:", "--stemmer "},
        {"add", "--dry-run ", "Records:", "--moved "},
        {"search", "-k ", "Reading a query:", "--pretokenized "},
        {"run", "--filter ", "Ranking:", "--max-passage "},
    }));
    const std::string help = output_of({command, "--help"});
    CAPTURE(help);
    REQUIRE_THAT(help, Contains(rare));
    CHECK(help.find(usual) < help.find(heading));
    CHECK(help.find(heading) < help.find(rare));
}

TEST_CASE("an argument arrives as it was typed", "[cli]") {
    CHECK(output_of({"analyze", "--analyzer", "whitespace", "[a,b]", "[]", "[[c]]", "{}", "%%", ",", "[d"}) ==
          "[a,b]\n[]\n[[c]]\n{}\n%%\n,\n[d\n");
    const Searchable odd({"--analyzer", "whitespace"}, R"({"id":"a","contents":"[x,y]"}
{"id":"b","contents":"{}"}
{"id":"[a,b]","contents":"z"}
)");
    CHECK(output_of({"terms", odd.index, "--prefix=[x,y]"}) == "[x,y]\t1\t1\n");
    CHECK(output_of({"terms", "--prefix=", odd.index}) == output_of({"terms", odd.index}));
    CHECK(output_of({"postings", odd.index, "{}"}) == "b\t1\t0\n");
    output_of({"delete", odd.index, "[a,b]"});
    CHECK(output_of({"count", odd.index, "--list", "9", "NOT none"}) == "2\ta\tb\n");
    CHECK_THAT(error_of({"stats", odd.index, "[a,b]"}, {}, 2), Contains("'[a,b]' is one argument too many"));
}
