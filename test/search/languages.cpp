#include <catch2/catch.hpp>

#include "support/program.hpp"

using namespace mpindex;

TEST_CASE("an index keeps its language for queries and additions", "[language]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    test::output_of({"build", dir.write("one.tsv", "a\t北京大学在3月份开学\nb\t北，京\n").string(), "-o", index,
                     "--language", "zh", "--store"});
    test::output_of({"add", index, dir.write("two.tsv", "c\t我在北京\n").string()});
    const auto matches = [&](const std::string& query) {
        return test::output_of({"count", index, query, "--list", "9"});
    };
    CHECK(matches("北京") == "2\ta\tc\n");
    CHECK(matches("京") == "3\ta\tb\tc\n");
    CHECK(matches("南京大") == "1\ta\n");
    CHECK(matches("3月") == "1\ta\n");
    CHECK(matches("\"京大学\"") == "1\ta\n");
    CHECK_THAT(test::output_of({"search", index, "北京大", "-k", "1", "--snippets"}), Catch::Contains("[北京][大]学"));
    CHECK_THAT(test::output_of({"overlap", index, "-", "--min-words", "4"}, {.input = "去北京大学\n"}),
               Catch::Contains(R"("words":5,"covered":4,"longest":4,"spans":[{"start":1,"end":5,)"));
    CHECK(test::output_of({"analyze", "--index", index, "北京"}) == "北\n北京\n京\n");
}

TEST_CASE("analyze gives a line of terms for each line", "[language]") {
    const test::Launch lines{.input = "\uFEFFThe foxes ran\r\n\r\nthe\r\nL'art"};
    CHECK(test::output_of({"analyze", "--lines", "-", "--language", "en"}, lines) == "fox ran\n\n\nl'art\n");
    CHECK(test::output_of({"analyze", "--lines", "-", "--language", "fr", "--stemmer", "none", "--positions"}, lines) ==
          "0:the 1:foxes 2:ran\n\n0:the\n0:art\n");
    CHECK_THAT(test::error_of({"analyze", "--lines", "-"}, {.input = "good\nb\xE4"
                                                                     "d\n"}),
               Catch::Contains("line 2"));
    CHECK_THAT(test::error_of({"analyze"}, {}, 2), Catch::Contains("--lines"));
}
