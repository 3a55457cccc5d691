#include <cmath>
#include <map>
#include <numbers>
#include <thread>

#include "codec/length_code.hpp"
#include "random_corpus.hpp"

using namespace mpindex;
using test::NaiveDocument;
using test::Random;
using test::shared_corpus;

namespace {

MatchCount expected_count(const test::ScannedQuery& query, bool deletes, bool with_occurrences) {
    MatchCount count;
    for (std::size_t i = 0; i < query.matches.size(); ++i) {
        const NaiveDocument& document = shared_corpus().documents[i];
        if (query.matches[i] == 0 || (deletes && document.deleted)) continue;
        ++count.documents;
        count.ids.push_back(document.id);
        if (with_occurrences) count.occurrences += static_cast<std::uint64_t>(query.matches[i]);
    }
    return count;
}

Query any_query(Random& random) {
    return {random.one_in(2) ? test::random_words(random) : test::random_query(random, {}).text};
}

Ranking any_ranking(Random& random, const std::vector<std::string>& models) {
    return {random.pick(models), random.pick(std::array{0.0F, 0.9F, 3.0F}), random.pick(std::array{0.0F, 0.4F, 1.0F}),
            random.pick(std::array{2.0F, 1000.0F})};
}

using Bag = std::map<int, double>;

Bag bag_of(const NaiveDocument& document) {
    Bag bag;
    for (const auto& field : document.fields) {
        for (const int word : field) ++bag[word];
    }
    bag.erase(0);
    return bag;
}

/// The formulas of docs/ranking.md, with nothing worked out ahead.
class NaiveRanker {
public:
    NaiveRanker() {
        for (const NaiveDocument& document : shared_corpus().documents) {
            const Bag& bag = bags_.emplace_back(bag_of(document));
            for (const auto& [word, count] : bag) {
                ++df_[word];
                cf_[word] += count;
            }
            if (bag.empty()) continue;
            ++n_;
            tokens_ += length(bag);
            verbosity_ += length(bag) / static_cast<double>(bag.size());
        }
    }

    [[nodiscard]] double score(const std::string& model, Bag query, DocumentNumber document) const {
        std::erase_if(query, [&](const auto& entry) { return !df_.contains(entry.first); });
        double total = 0;
        for (const auto& [word, qtf] : query) {
            if (bags_[document].contains(word)) total += term_score(model, query, word, bags_[document]);
        }
        return total;
    }

private:
    static double length(const Bag& bag) {
        double total = 0;
        for (const auto& [word, count] : bag) total += count;
        return total;
    }

    [[nodiscard]] double term_score(const std::string& model, const Bag& query, int word, const Bag& bag) const {
        using std::log;
        const double qtf = query.at(word), tf = bag.at(word), df = df_.at(word), cf = cf_.at(word);
        const double dl = length(bag), avgdl = tokens_ / n_, mavgtf = verbosity_ / n_;
        const double rounded = decode_length(encode_length(static_cast<std::uint32_t>(dl)));
        if (model == "impact") return qtf * tf;
        if (model == "bm25" || model == "bm25f")
            return qtf * log(1 + (n_ - df + 0.5) / (df + 0.5)) * tf / (tf + 0.9 * (0.6 + 0.4 * rounded / avgdl));
        if (model == "tfidf") return qtf * (1 + log(tf)) * log(n_ / df);
        if (model == "ql")
            return std::max(0.0,
                            qtf * (log(1 + tf / (1000 * (cf + 1) / (tokens_ + 1))) + log(1000 / (rounded + 1000))));
        if (model == "bm25va") {
            const double norm =
                dl / static_cast<double>(bag.size()) / (mavgtf * mavgtf) + (1 - 1 / mavgtf) * dl / avgdl;
            return qtf * log((n_ + 0.5) / (df + 0.5)) * 1.9 * tf / (tf + 0.9 * norm);
        }
        double heaviest = 0, query_squares = 0, document_squares = 0;
        for (const auto& [other, count] : query) {
            heaviest = std::max(heaviest, count);
            query_squares += std::pow((1 + log(count)) * log(n_ / df_.at(other)), 2);
        }
        for (const auto& [other, count] : bag) document_squares += std::pow(1 + log(count), 2);
        if (model == "cosine")
            return (1 + log(qtf)) * log(n_ / df) * (1 + log(tf)) / std::sqrt(query_squares * document_squares);
        const double f = tf == dl ? 0.99999 : tf / dl;
        return qtf / heaviest * (1 - f) * (1 - f) / (tf + 1) *
               (tf * std::log2(tf * avgdl / dl * n_ / cf) + 0.5 * std::log2(2 * std::numbers::pi * tf * (1 - f)));
    }

    std::vector<Bag> bags_;
    Bag df_;
    Bag cf_;
    double n_ = 0;
    double tokens_ = 0;
    double verbosity_ = 0;
};

}  // namespace

TEST_CASE("Boolean, phrase, proximity and prefix queries match what a scan of the text finds", "[search]") {
    const auto& corpus = shared_corpus();
    for (unsigned round = 0; round < 60; ++round) {
        Random random(round);
        const test::ScannedQuery query = test::random_query(random, corpus.documents);
        CAPTURE(query.text);
        const MatchCount expected = expected_count(query, false, false);
        REQUIRE((corpus.whole.count({query.text}, SIZE_MAX) == expected));
        REQUIRE((corpus.sliced.count({query.text}, SIZE_MAX) == expected));
        REQUIRE(corpus.sliced.count({query.text}).documents == expected.documents);

        const MatchCount live = expected_count(query, true, false);
        REQUIRE((corpus.holed.count({query.text}, SIZE_MAX) == live));
        REQUIRE(corpus.holed.count({query.text}).documents == live.documents);
        REQUIRE(corpus.holed.search({query.text}, {.k = SIZE_MAX}).size() == live.documents);
    }
}

TEST_CASE("a literal phrase is counted as often as a scan finds it", "[search]") {
    const auto& corpus = shared_corpus();
    for (unsigned round = 0; round < 30; ++round) {
        Random random(round);
        const test::ScannedQuery phrase = test::random_phrase(random, corpus.documents, 0);
        CAPTURE(phrase.text);
        REQUIRE((corpus.whole.count({phrase.text, Syntax::phrase}, SIZE_MAX) == expected_count(phrase, false, true)));
        REQUIRE((corpus.holed.count({phrase.text, Syntax::phrase}, SIZE_MAX) == expected_count(phrase, true, true)));
    }
}

TEST_CASE("for every k, pruning gives the first k of the exhaustive ranking, with the same scores", "[search]") {
    const auto& corpus = shared_corpus();
    for (unsigned round = 0; round < 200; ++round) {
        Random random(round);
        const Query query = any_query(random);
        const Ranking ranking = any_ranking(random, {"bm25", "bm25", "bm25f", "impact", "ql", "tfidf"});
        const Index& index = *random.pick(std::array{&corpus.whole, &corpus.sliced, &corpus.holed});
        CAPTURE(query.text, describe(ranking));
        const std::vector<Hit> all = index.search(query, {SIZE_MAX, ranking, true});
        REQUIRE(std::is_sorted(all.begin(), all.end(), [](const Hit& left, const Hit& right) {
            return left.score != right.score ? left.score > right.score : left.id < right.id;
        }));
        for (std::size_t k = 0; k < 2 * all.size() + 2; k += 1 + random.below(3 * k + 1)) {
            CAPTURE(k);
            const std::vector<Hit> best = index.search(query, {k, ranking});
            REQUIRE(best.size() == std::min(k, all.size()));
            REQUIRE(std::equal(best.begin(), best.end(), all.begin()));
        }
    }
}

TEST_CASE("rankings do not depend on slices or partitions", "[search]") {
    const auto& corpus = shared_corpus();
    for (unsigned round = 0; round < 150; ++round) {
        Random random(round);
        const Query query = any_query(random);
        const SearchOptions options{200, any_ranking(random, model_names())};
        CAPTURE(query.text, describe(options.ranking));
        REQUIRE((corpus.sliced.search(query, options) == corpus.whole.search(query, options)));
    }
}

TEST_CASE("each model scores by its documented formula", "[search]") {
    const NaiveRanker naive;
    for (unsigned round = 0; round < 64; ++round) {
        Random random(round);
        const std::string model = model_names()[round % model_names().size()];
        Bag query;
        std::string text;
        for (int i = 0; i < 5; ++i) {
            const int word = test::random_word(random);
            ++query[word];
            text += test::spell(word) + ' ';
        }
        CAPTURE(model, text);
        const std::vector<Hit> hits = shared_corpus().sliced.search({text, Syntax::plain}, {SIZE_MAX, {model}});
        for (std::size_t rank = 0; rank < hits.size(); rank += 1 + rank / 4) {
            REQUIRE(hits[rank].score == Approx(naive.score(model, query, hits[rank].document)).margin(1e-6));
        }
    }
}

TEST_CASE("postings and terms are those of the text", "[search]") {
    const auto& corpus = shared_corpus();
    using Row = std::pair<std::string, std::vector<std::uint32_t>>;
    for (const int word : {1, 7, 25, 100, 700, 4000}) {
        CAPTURE(word);
        std::vector<Row> expected;  // of the documents without a title
        TermCounts totals;
        for (const NaiveDocument& document : corpus.documents) {
            std::vector<std::uint32_t> positions;
            for (std::uint32_t at = 0; at < document.fields[1].size(); ++at) {
                if (document.fields[1][at] == word) positions.push_back(at);
            }
            const auto in_title = static_cast<std::size_t>(std::ranges::count(document.fields[0], word));
            totals.documents += in_title + positions.size() > 0;
            totals.occurrences += in_title + positions.size();
            if (!positions.empty() && document.fields[0].empty() && !document.deleted)
                expected.emplace_back(document.id, positions);
        }
        std::vector<Row> rows;
        corpus.holed.postings(test::spell(word), [&](const Posting& posting) {
            if (!corpus.documents[posting.document].fields[0].empty()) return;
            rows.emplace_back(posting.id, std::vector(posting.positions.begin(), posting.positions.end()));
        });
        CHECK((rows == expected));

        TermCounts listed;
        corpus.sliced.terms(test::spell(word), [&](const TermCounts& each) {
            if (each.term == test::spell(word)) listed = each;
        });
        CHECK(listed.documents == totals.documents);
        CHECK(listed.occurrences == totals.occurrences);
        CHECK(corpus.sliced.count({test::spell(word), Syntax::phrase}).occurrences == totals.occurrences);
    }
}

TEST_CASE("threads that share a newly opened index get the answers that one thread gets", "[search]") {
    const auto& corpus = shared_corpus();
    Random random(0);
    std::vector<std::pair<Query, SearchOptions>> requests;
    for (int i = 0; i < 40; ++i) requests.push_back({any_query(random), {20, any_ranking(random, model_names())}});
    const auto answer_all = [&](const Index& index) {
        std::vector<std::vector<Hit>> answers;
        for (const auto& [query, options] : requests) answers.push_back(index.search(query, options));
        return answers;
    };

    const Index index((corpus.dir.path() / "sliced").string());
    std::array<std::vector<std::vector<Hit>>, 4> answers;
    std::vector<std::jthread> threads;
    for (auto& each : answers) threads.emplace_back([&index, &answer_all, &each] { each = answer_all(index); });
    threads.clear();
    for (const auto& each : answers) CHECK((each == answer_all(corpus.sliced)));
}
