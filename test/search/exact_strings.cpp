#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "analysis/substring_clues.hpp"
#include "base/utf8.hpp"
#include "mpindex/index.hpp"
#include "mpindex/writing.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

/// Joined with or without spaces, these meet every rule that makes a term depend on what stands beside it.
std::string awkward_text(test::Random& random, std::size_t parts) {
    static const std::vector<std::string> pieces{"C++",       "kernel.org",
                                                 "foo_bar()", "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
                                                 "the",       "The",
                                                 "their",     "of",
                                                 "running",   "relational",
                                                 "fox's",     "l'homme",
                                                 "don’t",     "3.14",
                                                 "1,000",     "Straße",
                                                 "STRASSE",   "cafe",
                                                 "café",      "\u0301",
                                                 "\u00AD",    "\u200D",
                                                 "İstanbul",  "ırmak",
                                                 "I",         "\u0307",
                                                 "ﬁn",        "ﷺ",
                                                 "ＡＢＣ",    "привет",
                                                 "ΣΟΦΟΣ",     "צה\"ל",
                                                 "ג'",        "北京",
                                                 "大学",      "か",
                                                 "\u3099",    "カタカナ",
                                                 "한국어",    "\u11A8",
                                                 "แมวกินปลา",  "👍",
                                                 "🏽",        "🇩",
                                                 "#",         "\uFE0F\u20E3",
                                                 ".",         "'",
                                                 ":",         "_",
                                                 "-",         "\"",
                                                 "\n",        "\u00A0",
                                                 "aaaa",      "s"};
    std::string text;
    for (; parts > 0; --parts) {
        text += random.pick(pieces);
        if (random.one_in(2)) text += ' ';
        if (!random.one_in(40)) continue;
        // The word that follows is likely to be cut.
        const std::string_view filler = random.pick(std::array{"x", "x", "\u00AD", "\u3300", "\uFB03"});
        text += " x";
        for (std::size_t left = 245 + random.below(10); left > 0; --left) text += filler;
    }
    return text;
}

std::string random_substring(test::Random& random, std::string_view text) {
    const std::size_t begin = whole_characters(text, random.below(text.size() + 1)).size();
    return std::string(whole_characters(text.substr(begin), 1 + random.below(random.one_in(2) ? 12 : 60)));
}

std::uint64_t places_of(std::string_view string, std::string_view text) {
    std::uint64_t places = 0;
    for (std::size_t at = text.find(string); at < text.size(); at = text.find(string, at + 1)) ++places;
    return places;
}

bool has_phrase(std::span<const Token> tokens, std::span<const Token> phrase) {
    return std::ranges::any_of(tokens, [&](const Token& first) {
        return std::ranges::all_of(phrase, [&](const Token& word) {
            const std::uint32_t position = first.position + word.position - phrase[0].position;
            const auto found = std::ranges::lower_bound(tokens, position, {}, &Token::position);
            return found != tokens.end() && found->position == position && found->term == word.term;
        });
    });
}

}  // namespace

TEST_CASE("the clues of a string hold for every text that has it", "[exact]") {
    const std::vector<AnalyzerSettings> all_settings{make_analyzer_settings("standard"),
                                                     make_analyzer_settings("standard", "none", "english"),
                                                     make_analyzer_settings("english"),
                                                     make_analyzer_settings("english", "none", "none"),
                                                     make_analyzer_settings("simple"),
                                                     make_analyzer_settings("whitespace"),
                                                     make_analyzer_settings("", "", "", "zh"),
                                                     make_analyzer_settings("", "none", "", "tr"),
                                                     make_analyzer_settings("", "none", "", "fr"),
                                                     make_analyzer_settings("", "none", "", "ru")};
    for (unsigned round = 0; const AnalyzerSettings& settings : all_settings) {
        test::Random random(round++);
        Analyzer analyzer(settings);
        std::size_t clues_checked = 0;
        for (int texts = 0; texts < 400; ++texts) {
            const std::string text = awkward_text(random, 10);
            const std::vector<Token> tokens = analyzer.analyze(text);
            for (int strings = 0; strings < 20; ++strings) {
                const std::string string = random_substring(random, text);
                const SubstringClues clues = clues_of(string, settings, analyzer);
                clues_checked += clues.phrases.size() + clues.fragments.size();
                bool hold =
                    std::ranges::all_of(clues.phrases, [&](const auto& each) { return has_phrase(tokens, each); });
                for (const WordFragment& fragment : clues.fragments) {
                    hold &=
                        std::ranges::any_of(tokens, [&](const Token& token) { return fragment.may_be_in(token.term); });
                }
                if (!hold) FAIL(settings.name << " misjudges '" << string << "' in '" << text << "'");
            }
        }
        CHECK(clues_checked > 1000);
    }
}

TEST_CASE("the inner words of a string are a phrase, and its outer ones are fragments", "[exact]") {
    const AnalyzerSettings settings = make_analyzer_settings("standard");
    Analyzer analyzer(settings);
    const SubstringClues clues = clues_of("ernel.ORG is Up-to-date", settings, analyzer);
    REQUIRE(clues.phrases.size() == 1);
    CHECK(clues.phrases[0].size() == 3);
    REQUIRE(clues.fragments.size() == 2);
    CHECK((clues.fragments[0].letters == "dat" && clues.fragments[0].starts_word));
    CHECK(clues.fragments[1].letters == "ernel");
    CHECK(!clues.fragments[1].may_be_in("colonels"));
}

TEST_CASE("an exact string is found wherever a scan of the stored text finds it", "[exact]") {
    const auto [analyzer, postings, named] =
        GENERATE(table<const char*, PostingsLevel, bool>({{"standard", PostingsLevel::positions, false},
                                                          {"standard", PostingsLevel::docs, true},
                                                          {"english", PostingsLevel::positions, true},
                                                          {"simple", PostingsLevel::freqs, false},
                                                          {"whitespace", PostingsLevel::positions, false}}));
    test::Random random(0);
    const test::TempDir dir;
    const std::string folder = (dir.path() / "index").string();
    BuildOptions options;
    options.analyzer = analyzer;
    options.postings = postings;
    options.store = true;
    options.slice_size = 1024;
    if (named) options.input.fields = {"title", "text"};
    std::vector<std::pair<std::string, std::vector<std::string>>> documents;  // the id, and the text of each field
    std::vector<std::string> deleted;
    for (int part = 0; part < 2; ++part) {
        std::string lines;
        for (int i = 0; i < 250; ++i) {
            const std::string id = fmt::format("{}-{}", part, i);
            const std::string title = 't' + awkward_text(random, 2);
            const std::string text = awkward_text(random, 8) + 'z';
            lines += nlohmann::json{{"id", id}, {"title", title}, {"text", text}}.dump() + '\n';
            if (random.one_in(10)) {
                deleted.push_back(id);
            } else {
                documents.emplace_back(id, named ? std::vector{title, text} : std::vector{title + '\n' + text});
            }
        }
        options.inputs.push_back(dir.write(fmt::format("{}.jsonl", part), lines).string());
    }
    build_index(folder, options);
    delete_documents(folder, deleted);
    const Index index(folder);

    std::vector<std::string> strings{"C++",   "kernel.org",       "foo_bar()", "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
                                     "relat", "ational",          " of the ",  "aa",
                                     " ",     "absent words here"};
    while (strings.size() < 60) strings.push_back(random_substring(random, random.pick(random.pick(documents).second)));
    std::erase(strings, "");
    for (const std::string& string : strings) {
        CAPTURE(analyzer, named, string);
        MatchCount expected;
        std::vector<std::pair<float, std::string>> ranked;
        for (const auto& [id, texts] : documents) {
            std::uint64_t places = 0;
            for (const std::string& text : texts) places += places_of(string, text);
            if (places == 0) continue;
            ++expected.documents;
            expected.occurrences += places;
            expected.ids.push_back(id);
            ranked.emplace_back(-static_cast<float>(places), id);
        }
        REQUIRE((index.count({string, Syntax::exact}, SIZE_MAX) == expected));
        REQUIRE(index.count(Clause::exact(string).excluded()).documents == documents.size() - expected.documents);
        std::ranges::sort(ranked);
        ranked.resize(std::min<std::size_t>(ranked.size(), 3));
        std::vector<std::pair<float, std::string>> best;
        for (const Hit& hit : index.search({string, Syntax::exact}, {3})) {
            best.emplace_back(-hit.score, hit.id);
            REQUIRE(index.snippet(hit.document, {string, Syntax::exact}, "<", ">").contains('<'));
        }
        REQUIRE(best == ranked);
    }
}

TEST_CASE("an exact string is marked in a snippet, and needs stored text", "[exact]") {
    const test::TempDir dir;
    BuildOptions options;
    options.inputs = {dir.write("corpus.tsv", "a\tUse C++, not c++ or C.\n").string()};
    build_index((dir.path() / "bare").string(), options);
    CHECK_THROWS_WITH(Index((dir.path() / "bare").string()).count({"C++", Syntax::exact}), Catch::Contains("--store"));
    options.store = true;
    build_index((dir.path() / "stored").string(), options);
    const Index index((dir.path() / "stored").string());
    CHECK(index.snippet(0, {"se C+", Syntax::exact}) == "U[se C+]+, not c++ or C.");
    CHECK(!index.has_terms({"", Syntax::exact}));
}
