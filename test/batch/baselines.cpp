#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <set>

#include "mpindex/batch.hpp"
#include "mpindex/scoring.hpp"
#include "mpindex/term_counts.hpp"
#include "mpindex/writing.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

/// Of one or two letters, some of them Cyrillic; a few are common, and most are rare.
std::string skewed_word(test::Random& random) {
    const std::uint64_t number = random.below(1 + random.below(1 + random.below(150)));
    return fmt::format("{}{}", number % 3 == 0 ? "ж" : "",
                       std::string(1 + number / 26, static_cast<char>('a' + number % 26)));
}

std::string skewed_words(test::Random& random, std::uint64_t most) {
    std::string text = skewed_word(random);
    for (std::uint64_t more = random.below(most); more > 0; --more) text += ' ' + skewed_word(random);
    return text;
}

/// Passages with two text fields, in two slices, of which some were replaced.
struct Passages {
    explicit Passages(test::Random& random, bool store = true) {
        BuildOptions options;
        options.store = store;
        options.analyzer = "whitespace";
        options.input.fields = {"title", "text"};
        options.input.keywords = {"half"};
        for (const int first : {0, 140}) {
            std::string records;
            for (int i = first; i < first + 160; ++i) {
                records +=
                    fmt::format(R"({{"id":"d{}_{}","title":"{}","text":"{}","half":"{}"}})"
                                "\n",
                                i < 100 ? 1 : i / 5, i, skewed_words(random, 2), skewed_words(random, 12), i % 2);
            }
            options.inputs = {dir.write(fmt::format("{}.jsonl", first), records).string()};
            if (first == 0) {
                build_index(folder, options);
            } else {
                options.duplicates = Duplicates::last;
                add_documents(folder, options);
            }
        }
    }

    [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
        return dir.write(name, bytes).string();
    }

    test::TempDir dir;
    std::string folder = (dir.path() / "index").string();
};

std::vector<Hit> hits_in_run(const Passages& passages, const Index& index, const std::string& query,
                             RunOptions options) {
    std::vector<Hit> found;
    options.format = [&](const Topic&, std::span<const Hit> hits) {
        found.assign(hits.begin(), hits.end());
        return "";
    };
    write_run(index, passages.file("topics.tsv", "1\t" + query + '\n'), (passages.dir.path() / "out").string(),
              options);
    return found;
}

using Weights = std::map<std::string, double>;

Weights heaviest(const Weights& weights, std::size_t count) {
    std::set<std::pair<double, std::string>> order;
    for (const auto& [term, weight] : weights) order.emplace(-weight, term);
    Weights kept;
    for (const auto& [weight, term] : order) {
        if (kept.size() < count) kept[term] = -weight;
    }
    return kept;
}

Weights scaled(Weights weights, double power) {
    double sum = 0;
    for (const auto& [term, weight] : weights) sum += std::pow(weight, power);
    for (auto& [term, weight] : weights) weight /= std::pow(sum, 1 / power);
    return weights;
}

}  // namespace

TEST_CASE("given documents get the scores of a search, and a score's parts add up to it", "[baselines]") {
    test::Random random(0);
    const Passages passages(random);
    const Index index(passages.folder);
    for (const std::string& model : model_names()) {
        for (const char* text : {"b c c жd", "+b (c AND e)^2 \"b c\"~3 -h", "title:b f* half:1", "absent"}) {
            CAPTURE(model, text);
            SearchOptions options{1000, {model}};
            if (random.one_in(2)) options.scope = {Query{"half:0"}, {{"title", 2}, {"text", 1}}};
            const std::vector<Hit> all = index.search({text}, options);
            std::vector<DocumentNumber> given;
            std::vector<Hit> expected;
            index.postings(
                "0",
                [&](const Posting& posting) {
                    if (random.one_in(2)) return;
                    given.insert(given.begin(), posting.document);
                    const auto hit = std::ranges::find(all, posting.document, &Hit::document);
                    expected.push_back({std::string(posting.id), hit == all.end() ? 0 : hit->score, posting.document});
                },
                "half");
            if (options.scope.filter) given.push_back(index.find("d1_1").value_or(0));
            std::ranges::sort(expected, ranks_before);
            CHECK(rescore(index, {text}, given, options) == expected);

            for (const Hit& hit : std::span(expected).first(20)) {
                double sum = 0;
                for (const ScorePart& part : explain(index, {text}, hit.document, options)) sum += part.score;
                CHECK(sum == Approx(hit.score).margin(1e-5));
            }
        }
    }
}

TEST_CASE("rescoring a run gives that run", "[baselines]") {
    test::Random random(1);
    const Passages passages(random);
    const Index index(passages.folder);
    const std::string topics = passages.file("topics.tsv", "1\tb c e\n2\tf f жg\n3\tabsent\n");
    const std::string first = passages.file("first", "");
    const std::string second = passages.file("second", "");
    RunOptions options;
    options.search.k = 30;
    write_run(index, topics, first, options);
    options.search.k = 1000;
    options.rescore = first;
    CHECK(write_run(index, topics, second, options).topics == 2);
    CHECK(read_file(second) == read_file(first));
    CHECK_THROWS_WITH(write_run(index, topics, first, options), Contains("would replace the input"));
    options.rescore = passages.file("other", "1 Q0 stranger 1 1 x\n");
    CHECK_THROWS_WITH(write_run(index, topics, second, options), Contains("topic 1") && Contains("'stranger'"));
}

TEST_CASE("best passages and exclusions equal a naive computation", "[baselines]") {
    test::Random random(2);
    const Passages passages(random);
    const Index index(passages.folder);
    for (int round = 0; round < 60; ++round) {
        const std::string query = skewed_words(random, 3);
        RunOptions options;
        // The dot product has many ties, and d20_ sorts before d2_.
        options.search = {1 + random.below(12), {random.one_in(2) ? "impact" : "bm25"}};
        options.max_passage = round % 3 == 0 ? "" : "_";
        std::map<std::string, Hit> best;
        for (const Hit& hit : index.search({query}, {1000, options.search.ranking})) {
            const std::string id = hit.id.substr(0, round % 3 == 0 ? std::string::npos : hit.id.find('_'));
            best.emplace(id, Hit{id, hit.score, hit.document});
        }
        std::string qrels = "1 0 absent 1\n";
        std::vector<Hit> expected;
        for (const auto& [id, hit] : best) {
            const bool is_relevant = round % 2 == 0 && random.one_in(3);
            qrels += fmt::format("1 0 {} {:d}\n", id, is_relevant);
            if (!is_relevant) expected.push_back(hit);
        }
        std::ranges::stable_sort(expected, std::greater(), &Hit::score);
        expected.resize(std::min(expected.size(), options.search.k));
        options.exclude = passages.file("qrels", qrels);
        CAPTURE(round, query);
        CHECK(hits_in_run(passages, index, query, options) == expected);
    }
}

TEST_CASE("a document's vector and a term's counts are those of the postings", "[baselines]") {
    for (const bool store : {true, false}) {
        test::Random random(3);
        const Passages passages(random, store);
        const Index index(passages.folder);
        for (const char* field : {"text", "half"}) {
            std::map<DocumentNumber, DocumentVector> vectors;
            index.terms(
                "",
                [&](const TermCounts& listed) {
                    const TermCounts counted = count_term(index, listed.term, field);
                    CHECK(std::pair(counted.documents, counted.occurrences) ==
                          std::pair(listed.documents, listed.occurrences));
                    index.postings(
                        listed.term,
                        [&](const Posting& each) { vectors[each.document].emplace_back(listed.term, each.frequency); },
                        field);
                },
                field);
            REQUIRE(vectors.size() == 300);
            for (const auto& [document, vector] : vectors) {
                if (document % 7 == 0) CHECK(document_vector(index, document, field) == vector);
            }
        }
        CHECK(count_term(index, "absent").documents == 0);
    }
}

TEST_CASE("feedback equals a naive computation in any script, and keeps what a query requires", "[baselines]") {
    test::Random random(4);
    const Passages passages(random);
    const Index index(passages.folder);
    const SearchOptions options{.k = 1000, .scope = {.field_weights = {{"text", 1}}}};
    for (const FeedbackMethod method : {FeedbackMethod::rm3, FeedbackMethod::rocchio}) {
        const bool is_rm3 = method == FeedbackMethod::rm3;
        const double power = is_rm3 ? 1 : 2;
        const Feedback feedback{method, 6, 5, 0.25F};
        const Query query{"жj k k absent"};
        const std::vector<Hit> first = index.search(query, options);
        Weights sums;
        for (const Hit& hit : std::span(first).first(6)) {
            Weights own;
            for (const auto& [term, frequency] : document_vector(index, hit.document, "text")) {
                if (count_term(index, term, "text").documents <= 30) own[term] = frequency;
            }
            for (const auto& [term, weight] : scaled(heaviest(own, is_rm3 ? 5 : 100), power))
                sums[term] += weight * (is_rm3 ? hit.score : 1);
        }
        Weights expected;
        for (const auto& [term, weight] : scaled(heaviest(sums, 5), power))
            expected[term] = weight * (is_rm3 ? 0.75 : 1.125);
        for (const auto& [term, weight] : scaled({{"жj", 1}, {"k", 2}, {"absent", 1}}, power))
            expected[term] += weight * (is_rm3 ? 0.25 : 0.5);

        const Query expanded = expand(index, query, options, feedback);
        const std::vector<QueryPart> parts = query_parts(index, expanded);
        CHECK(parts.size() == expected.size());
        Clause same;
        for (const QueryPart& part : parts) {
            CHECK(part.weight == Approx(expected[part.text]));
            same.clauses.push_back(Clause::term(part.text).weighted(part.weight));
        }
        RunOptions run;
        run.search = options;
        run.feedback = feedback;
        CHECK(hits_in_run(passages, index, query.text, run) == index.search(same, options));

        const Query strict{"+c -b e"};
        CHECK(index.count(expand(index, strict, options, feedback)) == index.count(strict));
    }
}

// Anserini publishes the RM3 figures of CACM. The others are of runs of its jar, version 1.4.0.
TEST_CASE("runs with feedback score what Anserini's do", "[baselines][optional]") {
    const auto judged = test::sample("judged");
    if (!judged) return;
    struct Collection {
        const char* documents;
        const char* topics;
        const char* qrels;
        std::vector<double> maps;  // of BM25 with RM3, query likelihood with RM3, and BM25 with Rocchio
    };
    const std::vector<Collection> collections{
        {"cacm/cacm.tar.gz", "cacm/topics.cacm.txt", "cacm/qrels.cacm.txt", {0.3648, 0.3629, 0.3600}},
        {"vaswani/doc-text.trec", "vaswani/query-text.trec", "vaswani/qrels", {0.29545, 0.20805, 0.29945}},
        // It has empty documents, which must not count towards the tenth that makes a term too common.
        {"cranfield/cran.all.1400.xml",
         "cranfield/cran.qry.xml",
         "cranfield/cranqrel.trec.txt",
         {0.32056, 0.29597, 0.32203}},
    };
    for (const Collection& collection : collections) {
        const test::TempDir dir;
        BuildOptions build;
        build.inputs = {(*judged / collection.documents).string()};
        build.analyzer = "english";
        build.store = true;
        build_index((dir.path() / "index").string(), build);
        const Index index((dir.path() / "index").string());
        std::vector<Topic> topics = read_topics((*judged / collection.topics).string()).topics;
        if (std::string_view(collection.topics).starts_with("cranfield")) {
            // Its judgments number the topics by their place in the file.
            for (std::size_t i = 0; i < topics.size(); ++i) topics[i].id = std::to_string(i + 1);
        }
        const Qrels qrels = read_qrels((*judged / collection.qrels).string());
        for (std::size_t i = 0; i < collection.maps.size(); ++i) {
            TopicOptions options;
            options.search.ranking.model = i == 1 ? "ql" : "bm25";
            options.feedback.method = i == 2 ? FeedbackMethod::rocchio : FeedbackMethod::rm3;
            std::string lines;
            search_topics(index, topics, options, [&](const Topic& topic, std::span<const Hit> hits) {
                append_run_lines(lines, topic.id, hits, "x");
            });
            CAPTURE(collection.documents, i);
            CHECK(evaluate(qrels, read_run(dir.write("run", lines).string()), {{"map"}}).value("map") ==
                  Approx(collection.maps[i]).margin(0.00005));
        }
    }
}
