#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <ranges>
#include <set>

#include "mpindex/overlap.hpp"
#include "mpindex/writing.hpp"
#include "random_corpus.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

using WordList = std::vector<int>;

struct CopiedDocument {
    std::string id;
    std::array<WordList, 3> texts;  ///< the title, and two texts of the other field
};

/// New words, repeats of one word, and stretches of earlier texts, which may run from one into the next.
WordList words_with_copies(test::Random& random, const WordList& earlier, std::size_t parts) {
    WordList words;
    for (; parts > 0; --parts) {
        const std::size_t size = 1 + random.below(random.one_in(4) ? 30 : 8);
        if (earlier.size() > size && random.one_in(2)) {
            const std::size_t first = random.below(random.one_in(3) ? 1 : earlier.size() - size);
            words.append_range(std::span(earlier).subspan(first, size));
        } else if (random.one_in(10)) {
            words.insert(words.end(), size, 1);
        } else {
            for (std::size_t i = 0; i < size; ++i) words.push_back(test::random_word(random));
        }
    }
    return words;
}

std::string spelled(const WordList& words, std::string_view between) {
    return fmt::format("{}", fmt::join(words | std::views::transform(test::spell), between));
}

/// Tries every way to lay the text along every document. With `stops`, word 0 only leaves a gap.
Overlap naive_overlap(std::span<const CopiedDocument> documents, const WordList& text, bool stops,
                      const OverlapOptions& options) {
    std::vector<int> places;  // of the words that count
    for (const auto [place, word] : std::views::enumerate(text)) {
        if (word != 0 || !stops) places.push_back(static_cast<int>(place));
    }
    std::map<std::pair<std::size_t, std::size_t>, std::set<std::size_t>> runs;
    const int* const words = text.data();
    const int* const place_of = places.data();
    const std::size_t count = places.size();
    for (std::size_t document = 0; document < documents.size(); ++document) {
        for (const WordList& other : documents[document].texts) {
            const int* const others = other.data();
            const auto size = static_cast<int>(other.size());
            for (int shift = -static_cast<int>(text.size()); shift < size; ++shift) {
                for (std::size_t first = 0, end = 0; end <= count; ++end) {
                    const int at = end < count ? place_of[end] + shift : -1;
                    if (at >= 0 && at < size && others[at] == words[place_of[end]]) continue;
                    if (end - first >= options.min_words) runs[{first, end}].insert(document);
                    first = end + 1;
                }
            }
        }
    }
    // Words are parted by " — ", which is three code points.
    const auto start_of = [&](int place) {
        return place == 0 ? 0 : spelled({text.begin(), text.begin() + place}, "...").size() + 3;
    };
    Overlap overlap{.words = count};
    for (const auto& [run, holders] : runs) {
        const auto holds = [&](const auto& other) {
            return other != run && other.first <= run.first && other.second >= run.second;
        };
        if (std::ranges::any_of(runs | std::views::keys, holds)) continue;
        OverlapSpan& span =
            overlap.spans.emplace_back(start_of(places[run.first]), start_of(places[run.second - 1] + 1) - 3, run.first,
                                       run.second - run.first, holders.size());
        for (const std::size_t holder : holders | std::views::take(options.max_ids))
            span.ids.push_back(documents[holder].id);
    }
    return overlap;
}

struct CopiedCorpus {
    CopiedCorpus(test::Random& random, bool stops) {
        BuildOptions options;
        options.input.fields = {"title", "text"};
        options.stopwords = stops ? "english" : "none";
        options.store = true;
        options.slice_size = 1024;
        std::vector<std::string> deleted;
        for (int part = 0; part < 3; ++part) {
            std::string lines;
            for (int i = 0; i < (part == 1 ? 300 : 30); ++i) {
                CopiedDocument document{fmt::format("{}-{}", 9 - part, i)};
                for (WordList& text : document.texts) {
                    all_words.append_range(text = words_with_copies(random, all_words, random.below(3)));
                }
                lines += fmt::format("{{\"id\":\"{}\",\"title\":\"{}\",\"text\":[\"{}\",\"{}\"]}}\n", document.id,
                                     spelled(document.texts[0], " "), spelled(document.texts[1], " "),
                                     spelled(document.texts[2], " "));
                random.one_in(12) ? deleted.push_back(document.id) : documents.push_back(document);
            }
            options.inputs.push_back(dir.write(fmt::format("{}.jsonl", part), lines).string());
        }
        build_index(folder, options);
        delete_documents(folder, deleted);
    }

    test::TempDir dir;
    std::string folder = (dir.path() / "index").string();
    std::vector<CopiedDocument> documents;
    WordList all_words;
};

}  // namespace

TEST_CASE("overlap finds the runs that a naive search does", "[overlap]") {
    const bool stops = GENERATE(false, true);
    test::Random random(stops ? 1 : 0);
    const CopiedCorpus corpus(random, stops);
    const Index index(corpus.folder);
    REQUIRE(index.stats().slices > 1);
    std::size_t spans = 0;
    for (int round = 0; round < 60; ++round) {
        const WordList text = words_with_copies(random, corpus.all_words, random.below(6));
        const OverlapOptions options{.min_words = random.pick(std::array{1U, 2U, 3U, 4U, 5U, 8U, 13U}),
                                     .max_ids = 1 + random.below(4)};
        CAPTURE(spelled(text, " "), options.min_words, stops);
        Overlap found = find_overlap(index, spelled(text, " — "), options);
        std::set<std::uint64_t> covered;
        for (OverlapSpan& span : found.spans) {
            const std::string context = std::exchange(span.context, "");
            REQUIRE(!context.empty());
            REQUIRE(index.text(index.find(span.ids.at(0)).value()).contains(context));
            if (!stops) {
                const auto first = text.begin() + static_cast<std::ptrdiff_t>(span.first_word);
                REQUIRE(context.contains(spelled({first, first + static_cast<std::ptrdiff_t>(span.words)}, " ")));
            }
            covered.insert_range(std::views::iota(span.first_word, span.first_word + span.words));
            ++spans;
        }
        REQUIRE((found == naive_overlap(corpus.documents, text, stops, options)));
        REQUIRE(found.covered() == covered.size());
    }
    CHECK(spans > 60);
}

TEST_CASE("overlap prints the same on any ranks and threads", "[overlap]") {
    test::Random random(0);
    const CopiedCorpus corpus(random, false);
    const std::size_t texts = GENERATE(2, 40);
    std::string lines;
    for (std::size_t i = 0; i < texts; ++i)
        lines += spelled(words_with_copies(random, corpus.all_words, 4), " ") + '\n';
    const std::string file = corpus.dir.write("texts.txt", lines).string();
    const auto answers = [&](const char* threads, int ranks) {
        return test::output_of({"overlap", corpus.folder, file, "--min-words", "4", "--threads", threads},
                               {.ranks = ranks});
    };
    const std::string alone = answers("1", 0);
    CHECK(static_cast<std::size_t>(std::ranges::count(alone, '\n')) == texts);
    CHECK(answers("3", 0) == alone);
    CHECK(answers("1", 3) == alone);
}

TEST_CASE("overlap prints its documented line, and refuses what it cannot answer", "[overlap]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string corpus = dir.write("corpus.tsv", "a\tThe quick brown fox.\nb\tquick, BROWN fox\n").string();
    const std::string texts = dir.write("texts.tsv", "q1\tÉté: quick brown fox, too\nq2\tfox\n").string();
    test::output_of({"build", corpus, "-o", index, "--store"});
    const test::Outcome outcome = test::run_mpindex({"overlap", index, texts, "--min-words", "3"});
    CHECK(outcome.out ==
          R"({"qid":"q1","words":5,"covered":3,"longest":3,"spans":[{"start":5,"end":20,"words":3,"documents":2,)"
          R"("ids":["a","b"],"context":"The quick brown fox."}]})"
          "\n"
          R"({"qid":"q2","words":1,"covered":0,"longest":0,"spans":[]})"
          "\n");
    CHECK_THAT(outcome.err, Catch::Contains("touched 1 of 2 texts (50.0%)") && Catch::Contains("1 text had too few"));

    const std::string spaced = dir.write("spaced.jsonl", R"({"id":"q","text":" a\n\n  quick  brown fox"})").string();
    CHECK_THAT(test::output_of({"overlap", index, spaced, "--min-words", "3"}),
               Catch::Contains(R"("start":6,"end":22)"));
    const std::string strings =
        dir.write("strings.jsonl", R"({"id":"1","text":"fox "} {"id":"2","text":"n  f"})").string();
    CHECK(test::output_of({"count", index, "--exact", "--queries", strings}) == "1\t0\t0\n2\t0\t0\n");

    CHECK(test::run_mpindex({"overlap", index, texts, "--min-words", "0"}).status == 2);
    CHECK_THAT(test::run_mpindex({"overlap", index, dir.write("bad.tsv", "a\tx\nb\tx\ty\n").string()}).err,
               Catch::Contains("bad.tsv, line 2"));
    test::output_of({"build", corpus, "-o", index + "2", "--postings", "freqs"});
    CHECK_THAT(test::run_mpindex({"overlap", index + "2", texts}).err, Catch::Contains("--postings positions"));
}
