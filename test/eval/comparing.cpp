#include <catch2/catch.hpp>
#include <cmath>
#include <set>

#include "mpindex/compare.hpp"
#include "mpindex/fusion.hpp"
#include "support/random.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

const Qrels one_relevant_each = [] {
    Qrels qrels;
    for (const char* topic : {"1", "2", "3", "4", "5", "6"}) qrels[topic] = {{"hit", 1}};
    return qrels;
}();

/// Topic 1 has the relevant document at the first of `ranks`, and so on. A topic with 0 is absent.
Run run_with_hits_at(const std::vector<int>& ranks) {
    Run run;
    for (int topic = 0; const int rank : ranks) {
        ++topic;
        for (int place = 1; place <= rank; ++place) {
            run.topics[std::to_string(topic)].push_back({place == rank ? "hit" : std::to_string(place), -1.0 * place});
        }
    }
    return run;
}

Run random_run(test::Random& random) {
    Run run;
    for (const char* topic : {"a", "b", "c"}) {
        for (int id = 0; id < 12; ++id) {
            if (random.one_in(3))
                run.topics[topic].push_back({std::to_string(id), static_cast<double>(random.below(5)) - 2});
        }
    }
    return run;
}

double naive_gain(const Retrieved& document, const std::vector<Retrieved>& all, std::optional<double> weight) {
    double rank = 1;
    double lowest = document.score;
    double highest = document.score;
    for (const Retrieved& other : all) {
        rank += other.score > document.score || (other.score == document.score && other.id > document.id);
        lowest = std::min(lowest, other.score);
        highest = std::max(highest, other.score);
    }
    if (!weight) return 1 / (60 + rank);
    return highest == lowest ? *weight : *weight * ((document.score - lowest) / (highest - lowest));
}

}  // namespace

// The p-values in this file are those of scipy.stats.ttest_rel, in SciPy 1.10.1.
TEST_CASE("paired t-tests equal SciPy's", "[compare]") {
    using Values = std::vector<double>;
    const auto p_of = [](const Values& one, const Values& other) { return paired_t_test(one, other).value_or(-1); };
    CHECK(p_of({.2, .5, 1, 0, .25, .75, .3}, {.3, .5, 1, .2, .5, .7, .6}) ==
          Approx(0.07031797866700093).epsilon(1e-12));
    CHECK(p_of({1, 0}, {.5, .25}) == Approx(0.7951672353008665).epsilon(1e-12));
    Values one;
    Values other;
    for (int i = 0; i < 500; ++i) {
        one.push_back((i * 37 % 101) / 101.0);
        other.push_back((i * 53 % 103) / 103.0 + 0.25);
    }
    CHECK(p_of(one, other) == Approx(3.8730148159512015e-35).epsilon(1e-10));

    CHECK(p_of(one, one) == 1);
    CHECK(p_of({1, 2}, {2, 3}) == 0);
    CHECK_FALSE(paired_t_test(Values{1}, Values{0}));
    CHECK_THROWS_AS(p_of({1, 2}, {1}), UsageError);
}

TEST_CASE("Holm's correction keeps the order of the p-values, and stops at 1", "[compare]") {
    CHECK_THAT(holm_corrected(std::vector{0.04, 0.01, 0.6, 0.035, 0.7}),
               Catch::Approx(std::vector{0.14, 0.05, 1.0, 0.14, 1.0}));
}

TEST_CASE("each run is tested against the first, and its name stays text in every table", "[compare]") {
    RunComparer comparer(one_relevant_each, {{"RR", "num_q"}});
    comparer.add("base", run_with_hits_at({3, 2, 4, 5, 2, 3}));
    comparer.add("[a_b|c]", run_with_hits_at({1, 1, 1, 2, 1, 1}));
    comparer.add("=1,\"%", run_with_hits_at({2, 2, 3, 5, 1, 4}));
    const Comparison comparison = comparer.compare();
    CHECK(comparison.runs[1].values[0].p.value_or(-1) == Approx(0.00038082217305953915));
    CHECK(comparison.runs[2].values[0].p.value_or(-1) == Approx(0.24882885339288743));
    CHECK_THAT(comparison.notices.at(0), Contains("num_q"));
    CHECK_THAT(format_comparison(comparison), Catch::StartsWith("run      RR       p\n"
                                                                "base     0.3528\n"
                                                                "[a_b|c]  0.9167*  0.0008\n"
                                                                "=1,\"%    0.4639   0.2488\n\np is"));
    CHECK_THAT(format_comparison(comparison, TableFormat::markdown),
               Contains("| \\[a\\_b\\|c\\] | 0.9167† | 0.0008 |\n"));
    CHECK_THAT(format_comparison(comparison, TableFormat::latex),
               Contains("{[}a\\_b\\textbar{}c] & 0.9167$^\\dagger$ & 0.0008 \\\\\n=1,\"\\% & "));
    CHECK_THAT(format_comparison(comparison, TableFormat::csv),
               Catch::StartsWith("run,RR,RR p,RR p Holm\nbase,0.3527777777") && Contains(",,\n") &&
                   Contains("1,\"\"%\",") && !Contains("\"="));
}

TEST_CASE("a run gains nothing by lacking a topic that another has", "[compare]") {
    for (const bool complete : {false, true}) {
        RunComparer comparer(one_relevant_each, {{"RR"}, complete});
        comparer.add("three", run_with_hits_at({1, 1, 2}));
        comparer.add("two", run_with_hits_at({1, 0, 1}));
        const Comparison comparison = comparer.compare();
        CHECK(comparison.topics == (complete ? 6 : 3));
        CHECK(comparison.runs[1].values[0].mean == Approx(complete ? 2 / 6.0 : 2 / 3.0));
        CHECK_THAT(comparison.notices.back(), Contains(complete ? "two lacks 4 of the 6" : "two lacks 1 of the 3"));
        CHECK_THROWS_WITH(comparer.add("other", {"", {{"x", {{"hit", 1}}}}}), Contains("other: no topic"));
    }
}

TEST_CASE("the names of ir_measures mean what trec_eval's names and flags do", "[compare]") {
    test::Random random(0);
    Qrels qrels;
    Run run;
    for (const char* topic : {"1", "2", "3", "4", "5", "6"}) {
        for (int id = 0; id < 40; ++id) {
            if (random.one_in(2)) qrels[topic][std::to_string(id)] = static_cast<int>(random.below(3));
            if (random.one_in(2))
                run.topics[topic].push_back({std::to_string(id), static_cast<double>(random.below(20))});
        }
    }
    const std::vector<std::pair<std::string, EvalOptions>> meanings{
        {"AP", {{"map"}}},
        {"MAP@7", {{"map_cut.7"}}},
        {"nDCG@10", {{"ndcg_cut.10"}}},
        {"RR@2", {.measures = {"recip_rank"}, .depth = 2}},
        {"RR", {{"recip_rank"}}},
        {"R(rel=2)@5", {.measures = {"recall.5"}, .relevance_level = 2}},
        {"P(rel=2, judged_only=True)@3", {.measures = {"P.3"}, .judged_only = true, .relevance_level = 2}},
        {"Success@1", {{"success.1"}}},
        {"IPrec@0.5", {{"iprec_at_recall.0.5"}}},
        {"SetF", {{"set_F"}}},
        {"NumRet(rel=1)", {{"num_rel_ret"}}}};
    EvalOptions all;
    for (const auto& [name, options] : meanings) all.measures.push_back(name);
    const Evaluation together = evaluate(qrels, run, all);
    for (const auto& [name, options] : meanings) {
        CAPTURE(name);
        CHECK(together.value(name) == evaluate(qrels, run, options).summary.at(0).value);
    }
    for (const char* bad :
         {"R", "P@0", "P@1.5", "P@5,0", "Bpref@3", "AP(rel=x)", "AP(rel=2", "AP()x", "nDCG(rel=2)@10", "ERR@5"}) {
        CHECK_THROWS_WITH(evaluate(qrels, run, {{bad}}), Contains(bad));
    }
}

TEST_CASE("fusion equals a naive computation", "[fusion]") {
    for (unsigned round = 0; round < 40; ++round) {
        test::Random random(round);
        RunFuser fuser;
        std::map<std::string, std::map<std::string, double>> sums;
        for (std::uint64_t runs = 2 + random.below(3); runs > 0; --runs) {
            const Run run = random_run(random);
            const auto weight = round % 2 == 0 ? std::optional(static_cast<double>(random.below(4)) / 4) : std::nullopt;
            weight ? fuser.add_scores(run, *weight) : fuser.add_ranks(run);
            for (const auto& [topic, all] : run.topics) {
                for (const Retrieved& document : all) sums[topic][document.id] += naive_gain(document, all, weight);
            }
        }
        Run expected{"fused"};
        for (const auto& [topic, scores] : sums) {
            std::set<std::pair<double, std::string>, std::greater<>> ranking;
            for (const auto& [id, score] : scores) ranking.emplace(score, id);
            for (const auto& [score, id] : ranking) {
                if (expected.topics[topic].size() < 5) expected.topics[topic].push_back({id, score});
            }
        }
        CHECK(fuser.fuse(5) == expected);
    }
    CHECK_THROWS_WITH(RunFuser().add_scores({"", {{"7", {{"a", 1}, {"b", -INFINITY}}}}}, 1), Contains("topic 7"));
}
