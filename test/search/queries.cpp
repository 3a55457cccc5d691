#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "mpindex/build.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

struct SmallIndex {
    explicit SmallIndex(std::string_view jsonl, const std::string& analyzer = "english",
                        PostingsLevel postings = PostingsLevel::positions)
        : index([&] {
              BuildOptions options;
              options.inputs = {dir.write("in.jsonl", jsonl).string()};
              options.analyzer = analyzer;
              options.postings = postings;
              options.store = true;
              build_index((dir.path() / "index").string(), options);
              return Index((dir.path() / "index").string());
          }()) {}

    [[nodiscard]] std::string matches(const Query& query) const {
        return fmt::format("{}", fmt::join(index.count(query, SIZE_MAX).ids, ""));
    }
    [[nodiscard]] float score(const std::string& query) const { return index.search({query}).at(0).score; }

    test::TempDir dir;
    Index index;
};

constexpr std::string_view animals = R"({"id":"a","title":"The red","text":"fox of the north"}
{"id":"b","title":"","text":"red fox, red owl"}
{"id":"c","title":"","text":"a fox is red"}
{"id":"d","title":"Owls","text":"banana band wi-fi"}
{"id":"e","title":"","text":""}
)";

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

}  // namespace

TEST_CASE("each part of the syntax matches what the manual says", "[query]") {
    const SmallIndex small(animals);
    const std::vector<std::pair<std::string, std::string>> cases{
        {"foxes", "abc"},
        {"north owl", "abd"},
        {"north OR owl", "abd"},
        {"north || owl", "abd"},
        {"fox AND owl", "b"},
        {"fox && owl", "b"},
        {"fox and owl", "abcd"},
        {"+fox owl", "abc"},
        {"fox -owl", "ac"},
        {"fox !owl", "ac"},
        {"fox NOT owl", "ac"},
        {"fox AND NOT owl", "ac"},
        {"NOT fox", "de"},
        {"north OR NOT fox", "ade"},
        {"NOT (NOT fox)", "abc"},
        {"fox -fox", ""},
        {"north OR fox AND owl", "ab"},
        {"north fox AND owl", "b"},
        {"fox NOT owl OR band", "acd"},
        {"(north OR owl) AND red", "ab"},
        {"red NOT owl AND NOT north", "c"},
        {"the", ""},
        {"the AND fox", "abc"},
        {"fox AND (the OR of)", "abc"},
        {"it NOT fox", ""},
        {"+it -fox", ""},
        {"\"of the\" AND NOT fox", ""},
        {"(it OR the) -fox -owl", ""},
        {"it AND (NOT fox)", ""},
        {"(it NOT fox) NOT owl", ""},
        {"red AND (it NOT owl)", ""},
        {"red AND (it NOT owl OR it NOT north)", ""},
        {"it NOT fox OR north", "a"},
        {"it OR NOT fox", "de"},
        {"it red NOT owl", "ac"},
        {"NOT it NOT fox", "de"},
        {"", ""},
        {"  ", ""},
        {"\"red fox\"", "b"},
        {"\"red fox\"~99", "bc"},
        {"\"fox red\"", "b"},
        {"\"fox red\"~1", "bc"},
        {"\"red owl fox\"~2", ""},
        {"\"red owl fox\"~3", "b"},
        {"\"red red\"~1", "b"},
        {"\"fox fox\"~9", ""},
        {"\"fox of the north\"", "a"},
        {"\"fox in a north\"", "a"},
        {"\"fox north\"", ""},
        {"\"the fox\"", "abc"},
        {"bana*", "d"},
        {"BAN*", "d"},
        {"foxes*", "abc"},
        {"zebra*", ""},
        {"no*", "a"},
        {"don'* 3.* 北*", ""},
        {"o* AND f*", "bd"},
        {"bana\\*", ""},
        {"F*X", "abc"},
        {"b?n* *rth", "ad"},
        {"b??d", "d"},
        {"b?d ow?", ""},
        {"ban*?", "d"},
        {"fax~1", "abc"},
        {"fax~0", ""},
        {"nroth~1", "a"},
        {"BANDANA~", "d"},
        {"foxes~0", "abc"},
        {"/f[aeo]x/ -/(OWL|x)+/", "ac"},
        {"/ban/", ""},
        {"contents:(north OR band)", "ad"},
        {"contents:*", "abcd"},
        {" * ", "abcde"},
        {"*:*", "abcde"},
        {"www.a.com:80 banana", "d"},
        {"(*:*^2 -banana) OR zebra", "abce"},
        {"*:* AND banana", "d"},
        {"NOT *:*", ""},
        {"red://fox?red~owl", "b"},
        {"red\\:fox 12:30", ""},
        {"wi-fox", ""},
        {"wi-fi", "d"},
        {"fox-of-the-north", "a"},
        {"red -red-fox", "ac"},
        {"/red/fox/", "b"},
        {"\\/north/ / owl /", "abd"},
        {"\"red fox\\*\"", "b"},
        {"\"red fox?\"", "b"},
        {"\"wi-fi\"", "d"},
        {"north - owl", "abd"},
        {"\\-north", "a"},
        {"north?", "a"},
        {"north: owl", "abd"},
        {"red::owl", "b"},
        {"fox\u00A0AND\u3000owl", "b"},
        {"north^2 (owl)^0.5", "abd"},
    };
    for (const auto& [query, expected] : cases) {
        CAPTURE(query);
        CHECK(small.matches({query}) == expected);
    }
    CHECK(small.matches({"-north AND \"(owl*", Syntax::plain}) == "abd");
    CHECK(small.matches({.text = "foxes Red +owl", .pretokenized = true}) == "bd");
    CHECK(small.matches({"foxes Red\tnorth (owl", Syntax::plain, true}) == "a");
    CHECK(small.matches({"red fox", Syntax::phrase, true}) == "b");
    CHECK(small.matches({"red\" (fox", Syntax::phrase}) == "b");
    CHECK_FALSE(small.index.has_terms({"the (of)"}));
}

TEST_CASE("text without spaces matches any of its words, or of its pairs of characters", "[query]") {
    const SmallIndex small(R"({"id":"a","text":"北京大学 wi-fi 3月 แมวกินปลา"}
{"id":"b","text":"南京的北边 hi-fi 月 3 ลมปาก"}
{"id":"c","text":"東京タワーへ行く 密码"}
)",
                           "standard");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"北京", "a"},       {"北京大学在哪里", "a"}, {"京", "abc"},      {"北，京", "abc"},   {"大学，北边", "ab"},
        {"+北京 +南京", ""}, {"京 -北京", "bc"},      {"3月", "a"},       {"wi-fi密码", "ac"}, {"タワーのホテル", "c"},
        {"ปลา", "a"},        {"ปลาลมปาก", "ab"},      {"\"กินปลา\"", "a"}, {"\"ปลากิน\"", ""},
    };
    for (const auto& [query, expected] : cases) {
        CAPTURE(query);
        CHECK(small.matches({query}) == expected);
    }
    CHECK(small.matches({"北京", Syntax::plain}) == "abc");
    CHECK(small.matches({"wi-fi", Syntax::plain}) == "ab");
}

TEST_CASE("a bad query is refused at its place", "[query]") {
    const SmallIndex small(animals);
    struct Case {
        std::string query;
        std::size_t offset;
        std::string cause;
    };
    const std::vector<Case> cases{
        {"a \"red fox", 2, "never closed"},
        {"a (b (c)", 2, "never closed"},
        {"a) b", 1, "closes no group"},
        {")", 0, "closes no group"},
        {"a ()", 2, "must follow ("},
        {"a AND", 2, "must follow AND"},
        {"(a OR)", 3, "must follow OR"},
        {"NOT", 0, "must follow NOT"},
        {"OR a", 0, "not OR"},
        {"a AND AND b", 6, "not AND"},
        {"--a", 1, "not -"},
        {"a\\", 1, "backslash"},
        {"* fox", 0, "needs text beside it"},
        {"wi-f?x", 0, "as one word"},
        {"?京", 0, "as one word"},
        {"wi-fi~1", 0, "as one word"},
        {"fox~3", 3, "at most 2 edits"},
        {"fox~0.8", 3, "at most 2 edits"},
        {"a~b", 1, "only end a word"},
        {"f*x~1", 3, "cannot be fuzzy"},
        {"a /f(x/", 2, "bad regular expression: missing )"},
        {"/\\pL{999}/", 0, "at most 100,000 steps"},
        {repeated("x*", 501), 0, "at most 1,000 bytes"},
        {repeated("/x/ x~ ", 51), 350, "at most 100 prefixes and other patterns"},
        {"a time-sharing*", 2, "write \"time-sharing\" in quotes"},
        {"I/O*", 0, "as one word"},
        {"北京*", 0, "as one word"},
        {"the-fox*", 0, "as one word"},
        {"fox-to*", 0, "as one word"},
        {"wi-*", 0, "as one word"},
        {"title:fox", 5, "its fields are contents"},
        {"[a TO b]", 0, "range"},
        {"\"page tab*\"", 9, "a phrase cannot hold"},
        {"\"red * owl\"", 5, "a phrase cannot hold"},
        {"\"f?x den\"", 2, "a phrase cannot hold"},
        {"\"a b\"*", 5, "prefix"},
        {"\"a b\"~", 5, "whole number"},
        {"\"a b\"~99999999999", 5, "whole number"},
        {"x \"red fox\"~100", 2, "at most 99"},
        {"\"red the fox\"~99", 0, "at most 99"},
        {"fox^", 3, "above 0"},
        {"fox^nan", 3, "above 0"},
        {"fox ^2", 4, "directly follow"},
        {"(fox^1e4)^1e4", 8, "boosts"},
        {"caf\xE9 x", 3, "UTF-8"},
        {repeated("(", 100'000), 50, "at most 50 groups"},
        {repeated("x ", 10'001), 20'000, "at most 10,000 words"},
        {repeated("x* ", 101), 300, "at most 100 prefixes"},
        {repeated("x", 1'000'001), 0, "at most 1,000,000 bytes"},
    };
    for (const Case& each : cases) {
        CAPTURE(each.query.substr(0, 40));
        try {
            (void)small.index.search({each.query});
            FAIL_CHECK("it was accepted");
        } catch (const QueryError& error) {
            CHECK(error.offset() == each.offset);
            CHECK_THAT(error.what(), Contains(each.cause));
        }
    }
    CHECK_THROWS_WITH(small.index.count({"café\t(x"}),
                      "bad query at character 6: this ( is never closed\n  café\\t(x\n        ^");
    CHECK(small.matches({repeated("(owl ", 50) + repeated(")", 50)}) == "bd");
    CHECK(small.matches({repeated("owl ", 30'000), Syntax::plain}) == "bd");
    std::string numbers;
    for (int number = 0; number <= 10'000; ++number) numbers += fmt::format("{} ", number);
    CHECK_THROWS_WITH(small.index.count({numbers, Syntax::plain}), Contains("10,000 different words"));
}

TEST_CASE("any string of syntax is answered or refused as a bad query", "[query]") {
    const SmallIndex small(animals);
    const std::array pieces{"fox", "red", "the", " ", " ",  " AND ", " OR ", "NOT ", "+", "-", "(", ")",        "\"",
                            "~",   "2",   "^",   "*", "\\", ":",     "é",    "\xA9", "?", "/", "[", "contents:"};
    test::Random random(0);
    for (int round = 0; round < 5000; ++round) {
        std::string query;
        for (std::size_t left = random.below(9); left > 0; --left) query += random.pick(pieces);
        CAPTURE(query);
        try {
            const std::size_t hits = small.index.search({query}).size();
            REQUIRE(hits == small.index.count({query}).documents);
        } catch (const QueryError& error) {
            REQUIRE(error.offset() < query.size());
        }
    }
}

TEST_CASE("boosts, repeats, prefixes and distance count towards the score", "[query]") {
    const SmallIndex small(animals);
    CHECK(small.score("north north") == 2 * small.score("north"));
    CHECK(small.score("(north^4 -owl)^0.5") == 2 * small.score("north"));
    CHECK(small.score("ban*") == 1);
    CHECK(small.score("NOT fox") == 0);
    CHECK(small.score("\"banana band\"") == Approx(small.score("banana band")));
    CHECK(small.score("\"banana band\"~5") == small.score("\"banana band\""));
    CHECK(small.score("\"band banana\"~5") < small.score("\"banana band\""));
}

TEST_CASE("a tree gives the hits and scores of the same query as text", "[query]") {
    const SmallIndex small(animals);
    const Clause fox = Clause::words("Foxes");
    const Clause owl = Clause::term("owl");
    const std::vector<std::pair<Clause, std::string>> cases{
        {fox, "fox"},
        {fox.excluded(), "NOT fox"},
        {Clause::words("red -owl (red"), "red owl red"},
        {Clause::group({fox.required(), owl.weighted(2.5)}), "+fox owl^2.5"},
        {Clause::group({Clause::group({fox, owl.weighted(2)}).weighted(3), fox}), "(fox owl^2)^3 fox"},
        {Clause::group({Clause::phrase("fox red", 1), Clause::prefix("BAN").weighted(2)}), "\"fox red\"~1 ban*^2"},
        {Clause::group({Clause::wildcard("F?x"), Clause::fuzzy("ewl", 1), Clause::regex("b.*")}).in("contents"),
         "f?x ewl~1 /b.*/"},
        {Clause::group({Clause::words("the").required(), fox, owl.excluded()}), "+the fox -owl"},
    };
    for (const auto& [tree, text] : cases) {
        CAPTURE(text);
        CHECK_FALSE(small.index.search(tree).empty());
        CHECK(small.index.search(tree) == small.index.search({text}));
    }
    CHECK(small.index.snippet(1, owl) == "red fox, red [owl]");
    for (const Clause& nothing : {Clause::term("foxes"), Clause::term(""), Clause::group({})}) {
        CHECK(small.matches(Clause::group({nothing.required(), fox})).empty());
        CHECK(small.matches(Clause::group({nothing.excluded(), fox})) == "abc");
    }
}

TEST_CASE("a tree is held to the limits of text", "[query]") {
    const SmallIndex small(animals);
    const Clause fox = Clause::term("fox");
    Clause deep = fox;
    for (std::size_t depth = 0; depth < max_query_depth; ++depth) deep = Clause::group({deep});
    CHECK(small.matches(deep) == "abc");
    for (const Query& bad :
         std::vector<Query>{Clause::group({deep}), Clause::group(std::vector(max_query_terms + 1, fox)),
                            Clause::words(repeated(" ", max_query_bytes + 1)), Clause::term("caf\xE9"), fox.weighted(0),
                            fox.weighted(-1), fox.weighted(NAN), Clause::prefix("wi-f"), Clause{.text = "fox"},
                            Query{.text = "owl", .tree = fox}}) {
        CHECK_THROWS_AS(small.index.count(bad), QueryError);
    }
}

TEST_CASE("a model or parameter that does not exist is refused", "[query]") {
    const SmallIndex small(animals);
    CHECK_THROWS_WITH(small.index.search({"fox"}, {10, {"bm26"}}), Contains("bm26") && Contains("bm25va"));
    CHECK_THROWS_AS(small.index.search({"the"}, {10, {.b = 2}}), UsageError);
    CHECK_THROWS_AS(small.index.search({"fox"}, {10, {.mu = 0}}), UsageError);
    CHECK_THROWS_AS(small.index.origin(5), UsageError);
}

TEST_CASE("an index without positions ranks words and refuses phrases", "[query]") {
    for (const PostingsLevel level : {PostingsLevel::freqs, PostingsLevel::docs}) {
        const SmallIndex small(animals, "english", level);
        CHECK(small.matches({"\"foxes\" AND red"}) == "abc");
        CHECK(small.index.search({"red"}).at(0).id == (level == PostingsLevel::freqs ? "b" : "c"));
        CHECK_THROWS_WITH(small.index.search({"\"red fox\""}), Contains("--postings positions"));
        CHECK_THROWS_WITH(small.index.count({"red", Syntax::phrase}), Contains("--postings positions"));
    }
}

TEST_CASE("equal scores rank by id, however many there are", "[query]") {
    std::string lines;
    for (int id = 29'999; id >= 10'000; --id) lines += fmt::format("{{\"id\":\"{}\",\"text\":\"same\"}}\n", id);
    const SmallIndex small(lines);
    for (const std::size_t k : {10, 100}) {
        const std::vector<Hit> hits = small.index.search({"same"}, {k});
        REQUIRE(hits.size() == k);
        for (std::size_t rank = 0; rank < k; ++rank) CHECK(hits[rank].id == std::to_string(10'000 + rank));
    }
}

TEST_CASE("a snippet marks what matched, on one line without control characters", "[snippet]") {
    const std::string filler = repeated("löng ", 100);
    const SmallIndex small(
        fmt::format("{{\"id\":\"a\",\"text\":\"Red \\u001b[2J\\u009bFoxes,\\r\\n\\tred owl\"}}\n"
                    "{{\"id\":\"b\",\"text\":\"fox {0}red fox {0}\"}}\n"
                    "{{\"id\":\"c\",\"text\":\"{1}\"}}\n",
                    filler, repeated("—", 100)));
    CHECK(small.index.snippet(0, {"fox -owl"}) == "Red \\x1b[2J\\x9b[Foxes], red owl");
    CHECK(small.index.snippet(0, {"\"red owl\" fo*"}, "<", ">") == "Red \\x1b[2J\\x9b<Foxes>, <red> <owl>");
    CHECK(small.index.snippet(1, {"red fox"}) ==
          "... " + repeated("löng ", 16) + "[red] [fox]" + repeated(" löng", 16) + " ...");
    CHECK(small.index.snippet(0, {"*ed ewl~1 -/fox/"}) == "[Red] \\x1b[2J\\x9bFoxes, [red] [owl]");
    CHECK(small.index.snippet(1, {"owl"}) == "fox" + repeated(" löng", 32) + " ...");
    CHECK(small.index.snippet(2, {"NOT owl"}) == repeated("—", 66) + " ...");
}
