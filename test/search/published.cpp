#include <catch2/catch.hpp>

#include "mpindex/build.hpp"
#include "mpindex/eval.hpp"
#include "support/program.hpp"
#include "support/skip.hpp"

using namespace mpindex;

namespace {

struct Figure {
    std::string model;
    std::string measure;
    double value;
};

struct JudgedCollection {
    std::string documents;
    std::string topics;
    std::string qrels;
    std::uint64_t tokens;
    std::vector<Figure> figures;
};

Index index_in_english(const test::TempDir& dir, const fs::path& documents, std::vector<std::string> fields = {}) {
    BuildOptions options;
    options.input.fields = std::move(fields);
    options.inputs = {documents.string()};
    options.analyzer = "english";
    build_index((dir.path() / "index").string(), options);
    return Index((dir.path() / "index").string());
}

std::string run_lines(const Index& index, const std::vector<Topic>& topics, const SearchOptions& options) {
    std::string lines;
    for (const Topic& topic : topics) {
        append_run_lines(lines, topic.id, index.search({topic.text, Syntax::plain}, options), "Anserini");
    }
    return lines;
}

}  // namespace

// Anserini publishes the figures of CACM and SciFact's BM25. The others are Lucene's, with Anserini's settings.
TEST_CASE("runs score what Anserini's do", "[published][optional]") {
    const auto judged = test::sample("judged");
    if (!judged) return;
    const std::vector<JudgedCollection> collections{
        {"cacm/cacm.tar.gz",
         "cacm/topics.cacm.txt",
         "cacm/qrels.cacm.txt",
         320'968,
         {{"bm25", "map", 0.3123}, {"bm25", "P_30", 0.1942}, {"ql", "map", 0.3265}, {"ql", "P_30", 0.1942}}},
        {"scifact/corpus",
         "scifact/topics.beir-v1.0.0-scifact.test.tsv.gz",
         "scifact/qrels/test.tsv",
         838'128,
         {{"bm25", "ndcg_cut_10", 0.6789},
          {"bm25", "recall_100", 0.9253},
          {"bm25", "recall_1000", 0.9767},
          {"ql", "ndcg_cut_10", 0.6702}}},
        {"vaswani/doc-text.trec",
         "vaswani/query-text.trec",
         "vaswani/qrels",
         306'495,
         {{"bm25", "map", 0.2856}, {"ql", "map", 0.2096}}},
        {"cranfield/cran.all.1400.xml",
         "cranfield/cran.qry.xml",
         "cranfield/cranqrel.trec.txt",
         165'867,
         {{"bm25", "map", 0.2913}, {"bm25", "ndcg_cut_10", 0.3666}, {"ql", "map", 0.2634}}},
    };
    for (const JudgedCollection& collection : collections) {
        CAPTURE(collection.documents);
        const test::TempDir dir;
        const Index index = index_in_english(dir, *judged / collection.documents);
        CHECK(index.stats().tokens == collection.tokens);
        std::vector<Topic> topics = read_topics((*judged / collection.topics).string()).topics;
        if (collection.topics.starts_with("cranfield")) {
            // Its judgments number the topics by their place in the file.
            for (std::size_t i = 0; i < topics.size(); ++i) topics[i].id = std::to_string(i + 1);
        }
        for (const std::string model : {"bm25", "ql"}) {
            const Evaluation evaluation =
                evaluate(read_qrels((*judged / collection.qrels).string()),
                         read_run(dir.write("run", run_lines(index, topics, {1000, {model}})).string()),
                         {{"map", "P.30", "ndcg_cut.10", "recall.100,1000"}});
            for (const Figure& figure : collection.figures) {
                CAPTURE(model, figure.measure);
                if (figure.model == model)
                    CHECK(evaluation.value(figure.measure) == Approx(figure.value).margin(0.00005));
            }
        }
    }
}

TEST_CASE("SciFact in two fields scores what Anserini's multifield run does", "[published][optional]") {
    const auto scifact = test::sample("judged/scifact");
    if (!scifact) return;
    const test::TempDir dir;
    const Index index = index_in_english(dir, *scifact / "corpus", {"title", "text"});
    CHECK(index.stats().fields.at(1).tokens == 784'591);
    const auto topics = read_topics((*scifact / "topics.beir-v1.0.0-scifact.test.tsv.gz").string()).topics;
    const Evaluation evaluation =
        evaluate(read_qrels((*scifact / "qrels/test.tsv").string()),
                 read_run(dir.write("run", run_lines(index, topics, {100})).string()), {{"ndcg_cut.10", "recall.100"}});
    CHECK(evaluation.value("ndcg_cut_10") == Approx(0.6647).margin(0.00005));
    CHECK(evaluation.value("recall_100") == Approx(0.9076).margin(0.00005));
}

TEST_CASE("the paragraphs of XQuAD are found in each language", "[published][optional]") {
    const auto xquad = test::sample("judged/xquad");
    if (!xquad) return;
    const auto ndcg_of = [&](const std::string& language, const std::string& analyzer) {
        const test::TempDir dir;
        BuildOptions options;
        options.inputs = {(*xquad / language / "corpus.jsonl").string()};
        options.analyzer = analyzer;
        build_index((dir.path() / "index").string(), options);
        const std::string run = run_lines(Index((dir.path() / "index").string()),
                                          read_topics((*xquad / language / "topics.tsv").string()).topics, {10});
        return evaluate(read_qrels((*xquad / "qrels.txt").string()), read_run(dir.write("run", run).string()),
                        {{"ndcg_cut.10"}})
            .value("ndcg_cut_10");
    };
    // But for Thai, the defaults' floors are the figures of mpindex 0.1.0. Anserini's are those of 1.4.0 with
    // -language.
    const auto [language, floor, of_anserini] = GENERATE(table<std::string, double, double>({{"ar", 0.8838, 0.9380},
                                                                                             {"de", 0.9153, 0.9434},
                                                                                             {"ru", 0.8707, 0.9556},
                                                                                             {"th", 0.90, 0.9571},
                                                                                             {"zh", 0.9461, 0.9659}}));
    CAPTURE(language);
    CHECK(ndcg_of(language, "standard") >= floor - 0.00005);
#ifndef MPINDEX_HAS_SNOWBALL
    if (language != "th" && language != "zh") return test::skip("this build has no Snowball");
#endif
    CHECK(ndcg_of(language, "standard:" + language) >= of_anserini - 0.005);
}

TEST_CASE("the CACM run equals Anserini's own, byte for byte", "[published][optional]") {
    const auto cacm = test::sample("judged/cacm");
    if (!cacm) return;
    const test::TempDir dir;
    const Index index = index_in_english(dir, *cacm / "cacm.tar.gz");
    CHECK((run_lines(index, read_topics((*cacm / "topics.cacm.txt").string()).topics, {30}) ==
           read_file(*cacm / "cacm-bm25.txt")));
}

TEST_CASE("the examples build, score and search CACM", "[published][optional]") {
    const auto cacm = test::sample("judged/cacm");
    if (!cacm) return;
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string examples = MPINDEX_EXAMPLES;
    const auto in_cacm = [&](const char* name) { return (*cacm / name).string(); };
    CHECK_THAT(test::Process({examples + "/example_experiment", in_cacm("cacm.tar.gz"), in_cacm("topics.cacm.txt"),
                              in_cacm("qrels.cacm.txt"), index})
                   .wait()
                   .out,
               Catch::StartsWith("bm25\t0.312"));
    CHECK_THAT(test::Process({examples + "/example_search", index, "NOT zzz"}).wait().out,
               Catch::EndsWith("\n3204 of 3204 documents match\n"));
}
