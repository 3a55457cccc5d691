#include "report/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "oracle/corpus.hpp"
#include "report/power_law.hpp"
#include "report/report.hpp"

namespace mpindex::test {
namespace {

/// Documents of 50 tokens, each the word of its number.
Corpus corpus_of_words(const std::vector<std::uint64_t>& words) {
    Corpus corpus;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i % 50 == 0) corpus.push_back({std::to_string(i)});
        corpus.back().text += fmt::format("w{} ", words[i]);
    }
    return corpus;
}

}  // namespace

TEST_CASE("the fit gives back the constants of a corpus made by Zipf's law", "[survey]") {
    const double exponent = GENERATE(0.9, 1.3);
    std::vector<std::uint64_t> words;
    for (std::uint64_t rank = 1; rank <= 5000; ++rank) {
        words.insert(words.end(), static_cast<std::size_t>(std::lround(8000 / std::pow(rank, exponent))), rank);
    }
    const TempDir dir;
    const auto law = report::fit_zipf(
        report::survey_index(IndexReader(build_corpus(dir, corpus_of_words(words)))).frequency_by_rank);
    REQUIRE(law);
    CHECK(law->exponent == Approx(-exponent).margin(0.005));
    CHECK(law->factor == Approx(8000).epsilon(0.01));
    CHECK(law->r_squared > 0.999);
}

TEST_CASE("the fit gives back the constants of a corpus made by Heaps' law, across slices", "[survey]") {
    std::vector<std::uint64_t> words;
    std::uint64_t terms = 0;
    for (std::uint64_t token = 1; token <= 100'000; ++token) {
        const bool is_new = static_cast<double>(terms) + 0.5 < 7 * std::pow(token, 0.6);
        words.push_back(is_new ? terms++ : token * 7919 % terms);
    }
    const TempDir dir;
    BuildOptions options;
    options.slice_size = 200'000;
    const IndexReader index(build_corpus(dir, corpus_of_words(words), options));
    REQUIRE(index.slices().size() > 1);
    const auto law = report::fit_heaps(report::survey_index(index).terms_by_tokens);
    REQUIRE(law);
    CHECK(law->exponent == Approx(0.6).margin(0.001));
    CHECK(law->factor == Approx(7).epsilon(0.005));
    CHECK_THAT(report_page(index.folder()), Catch::Contains("terms ≈ <b>7</b> × tokens<sup><b>0.600</b>"));
}

TEST_CASE("a fit has the slope, factor and R squared of a worked regression", "[survey]") {
    // In powers of ten, y = 1, 3, 2, 5, 4 at x = 0 to 4: the line is 1.4 + 0.8 x, and R squared is 0.64.
    const std::vector<report::Point> points{{1, 1e1}, {1e1, 1e3}, {1e2, 1e2}, {1e3, 1e5}, {1e4, 1e4}};
    const auto law = report::fit_power_law(points);
    REQUIRE(law);
    CHECK(law->exponent == Approx(0.8));
    CHECK(law->factor == Approx(std::pow(10, 1.4)));
    CHECK(law->r_squared == Approx(0.64));
    CHECK_FALSE(report::fit_power_law(std::span(points).first(4)));
}

TEST_CASE("a survey counts what a naive pass over the text does, at every level of postings", "[survey]") {
    BuildOptions options;
    options.postings = GENERATE(PostingsLevel::docs, PostingsLevel::freqs, PostingsLevel::positions);
    options.slice_size = 16'000;
    Random random(static_cast<unsigned>(options.postings));

    Corpus corpus;
    std::map<std::string, std::uint64_t> occurrences;
    std::map<double, double> terms_after;
    report::Spectrum lengths;
    double tokens = 0;
    for (int document = 0; document < 400; ++document) {
        Record& record = corpus.emplace_back(Record{std::to_string(document)});
        const std::uint64_t length = document == 123 ? 20'000 : random.below(40);
        std::set<std::string> seen;  // without frequencies, a term counts once in each document
        for (std::uint64_t i = 0; i < length; ++i, ++tokens) {
            const std::string word = fmt::format("w{}", random.below(1 + random.below(1 + random.below(3000))));
            record.text += word + " ";
            if (seen.insert(word).second || options.postings != PostingsLevel::docs) ++occurrences[word];
        }
        ++lengths[length];
        terms_after[tokens] = static_cast<double>(occurrences.size());
    }
    std::vector<std::pair<std::string, std::uint64_t>> ranked(occurrences.begin(), occurrences.end());
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& term) { return term.second; });

    const TempDir dir;
    // The added slices have other numbers of ranges than the first.
    options.partitions = 16;
    const std::string index = build_corpus(dir, {corpus.begin(), corpus.begin() + 200}, options);
    options.partitions = 2;
    options.inputs = {dir.write("rest.jsonl", to_jsonl({corpus.begin() + 200, corpus.end()})).string()};
    add_documents(index, options);
    const report::Survey survey = report::survey_index(IndexReader(index));
    CHECK(survey.terms == ranked.size());
    CHECK(survey.lengths == lengths);
    CHECK(survey.longest.at(0).name.id == "123");
    REQUIRE(survey.commonest.size() == 30);
    for (std::size_t i = 0; i < survey.commonest.size(); ++i) {
        CHECK(std::pair(survey.commonest[i].term, survey.commonest[i].occurrences) == ranked[i]);
    }
    for (const auto& [x, y] : survey.terms_by_tokens) CHECK(y == terms_after.at(x));
    for (const auto& [x, y] : survey.frequency_by_rank) CHECK(y == ranked.at(static_cast<std::size_t>(x) - 1).second);
    CHECK(survey.terms_by_tokens.back().x == tokens);
    CHECK(survey.frequency_by_rank.back().x == ranked.size());
}

}  // namespace mpindex::test
