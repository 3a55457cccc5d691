#include <catch2/catch.hpp>

#include "mpindex/eval.hpp"
#include "support/files.hpp"

using namespace mpindex;

TEST_CASE("the output equals trec_eval's own expected outputs, byte for byte", "[evaluate][optional]") {
    const auto folder = test::sample("trec_eval");
    if (!folder) return;
    struct Case {
        const char* expected;
        const char* qrels;
        const char* run;
        bool per_topic;
        EvalOptions options;
    };
    const std::vector<Case> cases{
        {"out.test", "qrels.test", "results.test", false, {}},
        {"out.test.a", "qrels.test", "results.test", false, {{"all_trec"}}},
        {"out.test.aq", "qrels.test", "results.test", true, {{"all_trec"}}},
        {"out.test.aqc", "qrels.test", "results.trunc", true, {.measures = {"all_trec"}, .complete = true}},
        {"out.test.aqcM",
         "qrels.test",
         "results.trunc",
         true,
         {.measures = {"all_trec"}, .complete = true, .depth = 100}},
        {"out.test.aql",
         "qrels.rel_level",
         "results.test",
         true,
         {.measures = {"all_trec", "relstring.20"}, .relevance_level = 2}},
    };
    for (const Case& each : cases) {
        CAPTURE(each.expected);
        const Evaluation result = evaluate(read_qrels((*folder / each.qrels).string()),
                                           read_run((*folder / each.run).string()), each.options);
        CHECK((each.per_topic ? format_measurements(result.per_topic) : "") + format_measurements(result.summary) ==
              read_file(*folder / each.expected));
    }
}

TEST_CASE("Anserini's run of CACM has its published precision", "[evaluate][optional]") {
    const auto folder = test::sample("judged/cacm");
    if (!folder) return;
    const Evaluation result =
        evaluate(read_qrels((*folder / "qrels.cacm.txt").string()), read_run((*folder / "cacm-bm25.txt").string()));
    CHECK(result.value("P_30") == Approx(0.1942).margin(0.00005));
    CHECK(result.unjudged_topics.size() == 12);
}

TEST_CASE("ties, missing topics and flags follow trec_eval", "[evaluate]") {
    const Qrels qrels{{"1", {{"a", 1}, {"c", 0}}}, {"2", {{"a", 1}}}};
    const Run run{"t", {{"1", {{"a", 5}, {"b", 5}, {"c", 9}}}, {"3", {{"a", 1}}}}};
    const Evaluation plain = evaluate(qrels, run);
    CHECK(plain.value("recip_rank") == 1.0 / 3);
    CHECK(plain.missing_topics == std::vector<std::string>{"2"});
    CHECK(plain.unjudged_topics == std::vector<std::string>{"3"});
    CHECK(evaluate(qrels, run, {.complete = true}).value("recip_rank") == 1.0 / 6);
    CHECK(evaluate(qrels, run, {.judged_only = true}).value("recip_rank") == 0.5);
    CHECK(evaluate(qrels, run, {.depth = 2}).value("recip_rank") == 0);
    CHECK_THROWS_WITH(evaluate({{"01", {{"a", 1}}}}, run), Catch::Contains("'1'") && Catch::Contains("'01'"));
}

TEST_CASE("a track's prefix on one side does not keep topics from their judgments", "[evaluate]") {
    const auto map_of = [](const std::string& judged, const std::string& searched) {
        return evaluate({{judged, {{"a", 1}}}}, {"t", {{searched, {{"b", 2}, {"a", 1}}}}}).value("map");
    };
    CHECK(map_of("7", "RTS007") == 0.5);
    CHECK(map_of("MB007", "7") == 0.5);
    CHECK_THROWS_WITH(map_of("test7", "train7"), Catch::Contains("no topic of the run is judged"));
    CHECK(evaluate({{"1", {{"a", 1}}}, {"2", {{"a", 1}}}}, {"t", {{"1", {{"a", 1}}}, {"q2", {{"a", 1}}}}})
              .missing_topics == std::vector<std::string>{"2"});
}

TEST_CASE("a run that shares no document id with the judgments is told from a bad one", "[evaluate]") {
    const Qrels qrels{{"1", {{"D7", 1}}}, {"2", {{"D8", 0}}}};
    const Evaluation unrelated = evaluate(qrels, {"t", {{"1", {{"f.jsonl:1", 1}}}}});
    REQUIRE(unrelated.notices.size() == 1);
    CHECK_THAT(unrelated.notices[0], Catch::Contains("'f.jsonl:1'") && Catch::Contains("'D7'"));
    CHECK(evaluate(qrels, {"t", {{"1", {{"D8", 1}}}}}).notices.empty());
}

TEST_CASE("measures are named as for trec_eval, and printed in its order", "[evaluate]") {
    const auto labels = [](const std::vector<std::string>& measures) {
        std::string text;
        for (const Measurement& line : evaluate({{"1", {{"a", 1}}}}, {"t", {{"1", {{"a", 1}}}}}, {measures}).summary) {
            text += line.measure + ' ';
        }
        return text;
    };
    CHECK(labels({"ndcg_cut_10", "P.30,5", "map", "P.5", "rbp.p=0.8"}) == "map P_5 P_30 ndcg_cut_10 rbp_p=0.8 ");
    CHECK(labels({"success", "success.3"}) == "success_3 ");
    for (const char* bad : {"err", "P.0", "P.x", "P.1.5", "map.10", "rbp.p=2", ""}) {
        CAPTURE(bad);
        CHECK_THROWS_AS(labels({bad}), UsageError);
    }
}
