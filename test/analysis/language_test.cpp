#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <ranges>

#include "analysis/language.hpp"
#include "analysis/stemmer.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/error.hpp"
#include "support/random.hpp"
#include "support/skip.hpp"

using namespace mpindex;

namespace {

std::string terms_in(std::string_view language, std::string_view text, std::string_view stemmer = "none") {
    const std::vector<Token> tokens = Analyzer(make_analyzer_settings("", stemmer, "", language)).analyze(text);
    return fmt::format("{}", fmt::join(tokens | std::views::transform(&Token::term), " "));
}

}  // namespace

TEST_CASE("each language's rules give their documented terms", "[language]") {
    const std::vector<std::array<std::string, 3>> cases{
        {"tr", "IRMAK ırmak İstanbul I\u0307ZMİR Türkiye'de ILIK’ta", "ırmak ırmak istanbul izmir türkiye ılık"},
        {"fr", "L'homme qu’il jusqu'à aujourd'hui l' presqu'île", "homme il à aujourd'hui l presqu'île"},
        {"it", "dell'Arte un'altra o'clock", "arte altra o'clock"},
        {"ar", "الْكِتَابُ كـــتاب", "الكتاب كتاب"},
        {"fa", "كتاب علي", "کتاب علی"},
        {"he", "שָׁלוֹם צה״ל", "שלום צה\"ל"},
        {"ru", "Молоко\u0301 все\u0300 Ёлка й cafe\u0301", "молоко все елка й café"},
        {"ro", "știință ştiinţă", "ştiinţă ştiinţă"},
        {"zh", "北京大学，3月 a猫b", "北 北京 京 京大 大 大学 学 3 月 a 猫 b"},
        {"ja", "東京か\u3099タワー", "東 東京 京 京が が タワー"},
        {"ko", "한국어 AI를", "한 한국 국 국어 어 ai 를"},
        {"th", "แมวกินปลา", "แมว กิน ปลา"},
        {"PT-br", "Olá ___ 3.14", "olá 3.14"},
    };
    for (const auto& [language, text, terms] : cases) {
        CAPTURE(language);
        CHECK(terms_in(language, text) == terms);
    }
    CHECK(make_analyzer_settings("", "", "", "en") == make_analyzer_settings("english"));
}

TEST_CASE("every Snowball stemmer has a language, which joins the forms of a word", "[language][optional]") {
    if (!Stemmer::exists("german")) return test::skip("this build has no Snowball");
    const std::vector<std::array<std::string, 3>> forms{
        {"ar", "الْكِتَابُ", "كتاب"},       {"de", "Häuser", "HAUS"},       {"el", "ΆΝΘΡΩΠΟΣ", "ανθρώπων"},
        {"es", "canciones", "canción"}, {"fi", "talossa", "talo"},      {"fr", "l’étudiante", "étudiants"},
        {"it", "dell'amico", "amici"},  {"ro", "științele", "ştiinţa"}, {"ru", "кни\u0301гами", "книга"},
        {"sv", "bilarna", "bil"},       {"tr", "KIZLARI", "kızlar"}};
    for (const auto& [language, one, other] : forms) {
        CAPTURE(language);
        CHECK(terms_in(language, one, "") == terms_in(language, other, ""));
    }
    // All of Snowball 2.2 but English.
    CHECK(std::ranges::count_if(languages(), [](const Language& language) {
              return language.stemmer != "none" && language.code != "nb" && language.code != "nn" &&
                     Stemmer::exists(language.stemmer);
          }) >= 27);
}

TEST_CASE("a language is never analysed by other rules in silence", "[language]") {
    for (const Language& language : languages()) {
        CAPTURE(language.code);
        if (Stemmer::exists(language.stemmer)) {
            CHECK(make_analyzer_settings("", "", "", language.code).stemmer == language.stemmer);
        } else {
            CHECK_THROWS_WITH(make_analyzer_settings("", "", "", language.code), Catch::Contains("--stemmer none"));
        }
    }
    CHECK_THROWS_WITH(make_analyzer_settings("", "", "", "german"), Catch::Contains("da, de, el"));
    CHECK_THROWS_AS(make_analyzer_settings("simple", "", "", "zh"), UsageError);

    AnalyzerSettings recorded = make_analyzer_settings("standard", "", "", "zh");
    CHECK(analysis_difference(recorded, make_analyzer_settings("standard")) == "--language");
    recorded.name = "standard:tlh";
    CHECK_THROWS_WITH(Analyzer(recorded), Catch::Contains("later mpindex"));
}

TEST_CASE("the pairs of a long text are those of its neighbouring characters", "[language]") {
    Analyzer analyzer(make_analyzer_settings("", "", "", "ko"));
    for (unsigned round = 0; round < 30; ++round) {
        test::Random random(round);
        const std::uint64_t run_length = random.pick(std::array{3, 30, 5000});
        std::string text;
        std::vector<std::string> expected;
        for (std::string previous; text.size() < 15'000;) {
            if (random.one_in(run_length)) {
                const std::string_view other = random.pick(std::array{" ", "。", "x"});
                if (other == "x" && previous.empty()) continue;
                text += other;
                if (other == "x") expected.emplace_back(other);
                previous.clear();
                continue;
            }
            const std::string character = std::array{"한", "국", "北", "𠀀", "の"}[random.below(2 + round % 4)];
            if (!previous.empty()) expected.push_back(previous + character);
            expected.push_back(character);
            text += previous = character;
        }
        const auto terms =
            analyzer.analyze(text) | std::views::transform(&Token::term) | std::ranges::to<std::vector>();
        REQUIRE((terms == expected));
    }
}
