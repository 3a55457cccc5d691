#include <catch2/catch.hpp>
#include <sstream>

#include "analysis/piece_analyzer.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/error.hpp"
#include "support/files.hpp"
#include "support/skip.hpp"

using namespace mpindex;
using namespace std::string_literals;

namespace {

/// The terms, separated by spaces, with _ for each position that a stop word left empty.
std::string terms_of(const AnalyzerSettings& settings, std::string_view text) {
    std::string terms;
    std::uint32_t position = 0;
    for (const Token& token : Analyzer(settings).analyze(text)) {
        for (; position < token.position; ++position) terms += "_ ";
        terms += token.term + ' ';
        ++position;
    }
    return terms.substr(0, terms.size() - 1);
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    while (times-- > 0) result += text;
    return result;
}

}  // namespace

TEST_CASE("each analyzer gives its documented terms", "[analyzer]") {
    struct Case {
        const char* analyzer;
        std::string text;
        std::string terms;
    };
    const std::vector<Case> cases{
        {"standard", "", ""},
        {"standard", "?! -- ___", ""},
        {"standard", "The U.S.A. 3.14 1,000 don't a_b a:b y.com.", "the u.s.a 3.14 1,000 don't a_b a:b y.com"},
        {"standard", "a-b c/d e@f g&h a,b 1:2 a.1 'x'", "a b c d e f g h a b 1 2 a 1 x"},
        {"standard", "Straße ΣΟΦΟΣ ﬁn café", "strasse σοφοσ fin café"},
        {"standard", "STRASSE σοφος fin cafe\u0301", "strasse σοφοσ fin café"},
        {"standard", "x\0y \uFFFD z"s, "x y z"},
        {"standard", "«Привет», — сказал он…", "привет сказал он"},
        {"standard", "中文，好a ひらカタカナ 한국어 ภาษาไทย", "中 文 好 a ひ ら カタカナ 한국어 ภาษา ไทย"},
        {"standard", "ＡＢＣ ｶﾞｽ soft\u00ADhyphen a \u3164 b", "abc ガス softhyphen a b"},
        {"standard", "\uFDFA", "صلى الله عليه وسلم"},
        {"standard", "צה\"ל ג'", "צה\"ל ג'"},
        {"standard",
         "a\xFF"
         "b \xE4\xB8",
         "a b"},
        {"standard", "Don’t don‘t donʼt don＇t ʼtis Hawaiʻi l’e\u0301tang",
         "don't don't don't don't tis hawai'i l'étang"},
        {"standard", "צה״ל ג׳", "צה\"ל ג'"},
        {"standard", "İstanbul I\u0307ZMI\u0307R i\u0307\u0301 Irmak ırmak ż", "istanbul izmir í irmak irmak ż"},
        {"standard", "แมวกินปลา เด็กๆ กรุงเทพฯ ปี2567", "แมว กิน ปลา เด็ก กรุงเทพ ปี 2567"},
        {"standard", "ພາສາລາວ ខ្ញុំចង់ទៅ ကျောင်းသွား", "ພາສາ ລາວ ខ្ញុំ ចង់ទៅ ကျောင်း သွား"},
        {"standard", "ꆈꌠ ᦟᦹ 𗀀𗀁", "ꆈ ꌠ ᦟ ᦹ 𗀀 𗀁"},
        {"simple", "İstanbul ırmak don’t donʼt", "istanbul irmak don t don t"},
        // These are Anserini's results.
        {"english", "the state of the art", "_ state _ _ art"},
        {"english", "It's John’s DOG＇S running foxes", "_ john dog run fox"},
        {"english", "İstanbul ΣΟΦΟΣ Straße cafés", "istanbul σοφοσ straße café"},
        {"english", "don’t ırmak แมวกินปลา", "don’t ırmak แมวกินปลา"},
        {"english", "és aééing baéed \U0001D41As", "és aé baée \U0001D41A"},
        {"english", "© 👍🏽 🇺🇸🇺 #\uFE0F\u20E3 👩\u200D🔬", "© 👍🏽 🇺🇸 #\uFE0F\u20E3 👩\u200D🔬"},
        {"whitespace", " It's\tA-b,\r\nÉ\u00A0x\u3000中文 ", "It's A-b, É x 中文"},
        {"simple", "std::vector<Foo_bar2> 3.14 don't", "std vector foo bar2 3 14 don t"},
        {"simple", "Straße cafe\u0301 हिन्दी 中文。", "strasse café हिन्दी 中文"},
    };
    for (const Case& each : cases) {
        CAPTURE(each.analyzer, each.text);
        CHECK(terms_of(make_analyzer_settings(each.analyzer), each.text) == each.terms);
    }
}

TEST_CASE("a token knows the bytes that it came from", "[analyzer]") {
    Analyzer analyzer(make_analyzer_settings("english"));
    CHECK(analyzer.analyze("The Foxes’s" + repeated(" ", 9000) + "(dens)") ==
          std::vector<Token>{{"fox", 1, 4, 13}, {"den", 2, 9014, 9018}});
    CHECK(analyzer.fold("The") == "the");
    CHECK(analyzer.fold("RunninG") == "running");
}

TEST_CASE("a long token is cut, counted once, and loses no text", "[analyzer]") {
    struct Case {
        std::string piece;
        std::vector<std::size_t> sizes;
        std::uint32_t long_tokens;
    };
    const std::vector<Case> cases{
        {repeated("b", 255), {255}, 0},
        {repeated("b", 256), {255, 1}, 1},
        {repeated("b", 600), {255, 255, 90}, 1},
        {repeated("한", 256), {765, 3}, 1},
        {repeated("\U00010428", 128), {508, 4}, 1},
        {repeated("\u3316", 50), {765, 135}, 1},  // each folds to six katakana
        {repeated("_", 2000) + "b", {255}, 0},
    };
    Analyzer analyzer(make_analyzer_settings("standard"));
    PieceAnalyzer pieces(make_analyzer_settings("standard"));
    for (const Case& each : cases) {
        CAPTURE(each.piece);
        const PieceTerms result = pieces.analyze(each.piece);
        std::vector<std::size_t> sizes;
        for (const std::string_view term : result.terms) sizes.push_back(term.size());
        CHECK(sizes == each.sizes);
        CHECK(result.long_tokens == each.long_tokens);
    }
    const std::vector<Token> tokens = analyzer.analyze("red " + repeated("X", 70'000) + " fox");
    REQUIRE(tokens.size() == 2 + 275);
    CHECK(tokens.front().term == "red");
    CHECK(tokens[1].term == repeated("x", 255));
    CHECK(tokens.back().term == "fox");
}

TEST_CASE("the Porter stemmer gives Martin Porter's stems for his word list", "[analyzer][optional]") {
    const auto folder = test::sample("analysis/porter");
    if (!folder) return;
    const std::vector<Token> tokens =
        Analyzer(make_analyzer_settings("whitespace", "porter")).analyze(read_file(*folder / "voc.txt"));
    REQUIRE(tokens.size() == 23'531);
    std::istringstream stems(read_file(*folder / "output.txt"));
    for (const Token& token : tokens) {
        std::string stem;
        stems >> stem;
        if (token.term != stem) FAIL_CHECK(token.term << " should be " << stem);
    }
}

TEST_CASE("a stemmer can be chosen for any analyzer", "[analyzer]") {
    CHECK(terms_of(make_analyzer_settings("english", "none", "none"), "the foxes") == "the foxes");
    CHECK(terms_of(make_analyzer_settings("standard", "porter", "english"), "the foxes") == "_ fox");
#ifdef MPINDEX_HAS_SNOWBALL
    CHECK(terms_of(make_analyzer_settings("standard", "russian"), "Книгами книги") == "книг книг");
    CHECK(terms_of(make_analyzer_settings("standard", "english"), "generously") == "generous");
    CHECK(terms_of(make_analyzer_settings("standard", "turkish"),
                   "kitapları KİTAPLARI kızları Irmaklar ırmak evleri") == "kitap kitap kiz irmak irmak ev");
    CHECK_THROWS_WITH(make_analyzer_settings("standard", "klingon"), Catch::Contains("german"));
#else
    CHECK_THROWS_WITH(make_analyzer_settings("standard", "russian"), Catch::Contains("without Snowball"));
#endif
    CHECK_THROWS_AS(make_analyzer_settings("klingon"), UsageError);
}

TEST_CASE("a stop list gives the same words however it was saved", "[analyzer]") {
    const test::TempDir dir;
    const auto load = [&](std::string_view bytes) {
        return make_analyzer_settings("standard", "", dir.write("stop.txt", bytes).string()).stopwords;
    };
    for (const char* bytes : {"über\nthe\n", "\xEF\xBB\xBFThe\r\n\r\n ÜBER \r\nthe", "the\rüber\r", "the, über",
                              "\"the\";\"über\"", "# my list\nthe # article\nüber | over\n"}) {
        CAPTURE(bytes);
        CHECK(load(bytes) == std::vector<std::string>{"the", "über"});
    }
    CHECK_THROWS_WITH(load("the\n\xFC"
                           "ber\n"),
                      Catch::Contains("stop.txt: line 2") && Catch::Contains("UTF-8"));
    CHECK_THROWS_WITH(load("t\0h\0e\0"s), Catch::Contains("UTF-8"));
    CHECK_THROWS_WITH(load("\n"), Catch::Contains("no word"));
    CHECK_THROWS_AS(make_analyzer_settings("standard", "", (dir.path() / "absent").string()), IoError);
}

TEST_CASE("a long run without spaces gives the words that its parts give", "[analyzer]") {
    const AnalyzerSettings settings = make_analyzer_settings("standard");
    CHECK(terms_of(settings, repeated("แมวกินปลา", 1000)) + ' ' == repeated("แมว กิน ปลา ", 1000));
    for (const std::string& text : {repeated("ฃ", 3000), "ก" + repeated("\u0E48", 3000)}) {
        std::string joined;
        for (const Token& token : Analyzer(settings).analyze(text)) {
            CHECK(token.term.size() <= max_term_bytes);
            joined += token.term;
        }
        CHECK(joined == text);
    }
}

TEST_CASE("an earlier revision keeps its rules", "[versions]") {
    AnalyzerSettings settings = make_analyzer_settings("standard");
    settings.revision = 1;
    CHECK(terms_of(settings, "don’t İzmir ırmak แมวกินปลา ꆈꌠ") == "don’t i\u0307zmir ırmak แมวกินปลา ꆈꌠ");
    CHECK(analysis_note(settings).empty());
}

TEST_CASE("rules that this program does not know are refused, and so is a missing stemmer", "[versions]") {
    const auto refusal = [](auto change) {
        AnalyzerSettings settings = make_analyzer_settings("standard");
        change(settings);
        try {
            (void)Analyzer(settings);
        } catch (const Error& error) {
            return std::string(error.what());
        }
        return ""s;
    };
    CHECK_THAT(refusal([](auto& settings) { ++settings.revision; }), Catch::Contains("later mpindex"));
    CHECK_THAT(refusal([](auto& settings) { settings.revision = 0; }), Catch::Contains("revision 0"));
    CHECK_THAT(refusal([](auto& settings) { settings.name = "english"; }), Catch::Contains("revision 2"));
    CHECK_THAT(refusal([](auto& settings) { settings.name = "runic"; }), Catch::Contains("runic"));
    CHECK_THAT(refusal([](auto& settings) { settings.unicode_version = "new"; }), Catch::Contains("'new'"));
    CHECK_THAT(refusal([](auto& settings) { settings.stemmer = "klingon"; }), Catch::Contains("'klingon', which"));
}

TEST_CASE("ICU is held to the Unicode version of the index", "[versions]") {
    AnalyzerSettings settings = make_analyzer_settings(GENERATE("standard", "simple"));
    // Unicode 14 added the Vithkuqi script and this Han character.
    const std::string text = "a\U00010570b \u9FFD";
    CHECK(terms_of(settings, text) == "a\U00010597b \u9FFD");
    CHECK(analysis_note(settings).empty());
    settings.unicode_version = "13.0";
    CHECK(terms_of(settings, text) == "a b");
    CHECK_THAT(analysis_note(settings), Catch::Contains("Unicode 13.0") && Catch::Contains("rare characters"));
    settings.unicode_version = "99.0";
    CHECK(terms_of(settings, text) == "a\U00010597b \u9FFD");
    CHECK_THAT(analysis_note(settings), Catch::Contains("Unicode 99.0") && Catch::Contains("newest characters"));
}

TEST_CASE("another release of Snowball gets a note", "[versions][optional]") {
    if (!Stemmer::exists("german")) return test::skip("this build has no Snowball");
    AnalyzerSettings settings = make_analyzer_settings("english", "german");
    CHECK(analysis_note(settings).empty());
    settings.stemmer_version = "Snowball with 3 stemmers";
    CHECK(terms_of(settings, "Flüssen") == "fluss");
    CHECK_THAT(analysis_note(settings), Catch::Contains("with 3 stemmers"));
}

TEST_CASE("settings merge only if nothing but their libraries differ, and take the later ones", "[versions]") {
    AnalyzerSettings one = make_analyzer_settings("standard");
    AnalyzerSettings other = one;
    CHECK(analysis_difference(one, other).empty());
    one.unicode_version = "9.0";
    one.stemmer_version = "Snowball with 100 stemmers";
    other.stemmer_version = "Snowball with 29 stemmers";
    AnalyzerSettings later = other;
    later.stemmer_version = one.stemmer_version;
    CHECK(merged_analysis(one, other) == later);
    CHECK(merged_analysis(other, one) == later);
    CHECK_THAT(analysis_difference(one, other), Catch::Contains("Unicode (9.0 and"));
    other.revision = 1;
    CHECK_FALSE(merged_analysis(one, other));
    CHECK_THAT(analysis_difference(one, other), Catch::Contains("revision"));
}
