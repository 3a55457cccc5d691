#include "analysis/word_breaker.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <map>
#include <sstream>

#include "analysis/piece_analyzer.hpp"
#include "analysis/piece_scanner.hpp"
#include "base/simd.hpp"
#include "mpindex/error.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

using Texts = std::vector<std::string>;

std::string utf8_of(unsigned long code) {
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, code);
    return {bytes.data(), size};
}

Role role_of(const Alphabet& alphabet, std::string_view character) {
    return alphabet.read(character.data(), character.data() + character.size()).role;
}

Texts pieces_of(const AnalyzerSettings& settings, std::string_view text) {
    PieceScanner scanner(settings);
    Texts pieces;
    while (!text.empty()) {
        const PieceBatch batch = scanner.scan(text);
        for (std::size_t i = 0; i < batch.count; ++i) {
            pieces.emplace_back(batch.text + batch.begins[i], batch.text + batch.ends[i]);
        }
    }
    return pieces;
}

/// A few kinds of character at a time, so that the rules between them are met often.
std::string random_text(test::Random& random) {
    static const Texts characters{
        "a",      "Z",  "s",  "7",  "_",  ".", ",",      ";",      ":",      "'",      "\"",     "#",      "*",
        " ",      "\n", "-",  "é",  "Ж",  "א", "’",      "·",      "，",     "«",      "\u00A0", "\u3000", "中",
        "\u4DC0", "ひ", "ア", "々", "한", "ก", "\u0E31", "\u0301", "\u3099", "\u00AD", "\u200D", "\uFE0F", "\u20E3",
        "😀",     "🏽", "🇺",  "ℹ",  "𠀀", "٣", "‿",      "ปลา",    "ʼ",      "ๆ",      "ꆈ",     "𗀀"};
    std::string text;
    for (const std::size_t size = random.one_in(4) ? 10'000 : random.below(300); text.size() < size;) {
        const Texts few{random.pick(characters), random.pick(characters), random.pick(characters),
                        random.pick(characters)};
        const std::size_t count = random.one_in(200) ? 5000 : random.below(20);
        for (std::size_t i = 0; i < count; ++i) text += few[random.below(count == 5000 ? 2 : few.size())];
    }
    return text;
}

}  // namespace

TEST_CASE("words are the word-like segments of Unicode's word break tests", "[words][optional]") {
    const auto [name, version] = GENERATE(std::pair("english", "12.1.0"), std::pair("standard", "15.0.0"));
    const auto file = test::sample(std::string("analysis/unicode-") + version + "/WordBreakTest.txt");
    if (!file) return;
    const Alphabet alphabet(make_analyzer_settings(name));
    Analyzer analyzer(make_analyzer_settings(name, "none", "none"));
    std::istringstream lines(read_file(*file));
    std::size_t cases = 0;
    for (std::string line; std::getline(lines, line);) {
        line = line.substr(0, line.find('#'));
        // Emoji follow UTS #51 instead, which parts them from a word that ends in a joiner.
        if (line.empty() || line.find("200D × 1F6D1") != std::string::npos ||
            line.find("200D × 2701") != std::string::npos)
            continue;
        const auto is_word = [&](std::string_view segment) {
            for (; !segment.empty(); segment.remove_prefix(1)) {
                if (Roles{letters, Role::digit, Role::katakana}.has(role_of(alphabet, segment))) return true;
            }
            return false;
        };
        std::string text;
        Texts expected;
        std::istringstream fields(line);
        std::size_t start = 0;
        for (std::string field; fields >> field;) {
            if (field == "÷") {
                if (is_word(text.substr(start))) expected.push_back(text.substr(start));
                start = text.size();
            } else if (field != "×") {
                text += utf8_of(std::stoul(field, nullptr, 16));
            }
        }
        Texts words;
        for (const Token& token : analyzer.analyze(text)) {
            const std::string word = text.substr(token.begin, token.end - token.begin);
            if (is_word(word)) words.push_back(word);
        }
        if (words != expected) FAIL_CHECK(name << ": " << line);
        ++cases;
    }
    CHECK(cases > 1800);
}

TEST_CASE("english sees the word break properties of Unicode 12.1, whatever ICU has", "[words][optional]") {
    const auto file = test::sample("analysis/unicode-12.1.0/WordBreakProperty.txt");
    if (!file) return;
    using enum Role;
    const Roles others{separator, southeast_asian, ideograph, pictograph, keycap_base};
    const std::map<std::string, Roles> roles{{"ALetter", {letter, pictographic_letter}},
                                             {"Hebrew_Letter", hebrew_letter},
                                             {"Numeric", digit},
                                             {"Katakana", katakana},
                                             {"ExtendNumLet", connector},
                                             {"MidLetter", mid_letter},
                                             {"MidNum", mid_digit},
                                             {"MidNumLet", mid_either},
                                             {"Single_Quote", single_quote},
                                             {"Double_Quote", double_quote},
                                             {"Extend", extenders},
                                             {"Format", mark},
                                             {"ZWJ", zero_width_joiner},
                                             {"Regional_Indicator", regional_indicator}};
    std::vector<Roles> expected(0x20000, others);
    std::istringstream lines(read_file(*file));
    for (std::string line; std::getline(lines, line);) {
        std::string range;
        std::string property;
        std::istringstream(line) >> range >> property >> property;
        if (range.starts_with('#') || !roles.contains(property)) continue;
        const unsigned long last = std::stoul(range.substr(range.rfind('.') + 1), nullptr, 16);
        for (auto code = std::stoul(range, nullptr, 16); code <= last && code < expected.size(); ++code) {
            expected[code] = roles.at(property);
        }
    }
    const Alphabet alphabet(make_analyzer_settings("english"));
    std::vector<std::size_t> wrong;
    for (std::size_t code = 0; code < expected.size(); ++code) {
        if (!expected[code].has(role_of(alphabet, utf8_of(code)))) wrong.push_back(code);
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
}

TEST_CASE("most pieces are exactly one word", "[scanner]") {
    CHECK(
        pieces_of(make_analyzer_settings("standard"), "(The U.S., 1,000; it’s “so”.) «Да», — 中文，好。ひらA **Ж**") ==
        Texts{"the", "u.s", "1,000", "it’s", "so", "Да", "中", "文", "好", "ひ", "ら", "a", "Ж"});
}

TEST_CASE("pieces give the terms of the uncut text, on every SIMD target", "[scanner]") {
    const AnalyzerSettings settings = make_analyzer_settings(GENERATE("standard", "english", "whitespace", "simple"));
    CAPTURE(settings.name);
    PieceAnalyzer analyzer(settings);
    const auto append_terms = [&](std::string_view piece, Texts& terms) {
        for (const std::string_view term : analyzer.analyze(piece).terms) terms.emplace_back(term);
    };
    for (unsigned round = 0; round < 150; ++round) {
        test::Random random(round);
        const std::string text = random_text(random);
        const Texts pieces = pieces_of(settings, text);
        Texts expected;
        // A piece that is all ASCII is trusted to come from the scanner, and this space keeps the text from being one.
        append_terms("\u2003" + text, expected);
        Texts terms;
        for (const std::string& piece : pieces) append_terms(piece, terms);
        REQUIRE(terms == expected);
        REQUIRE(std::ranges::count(pieces, "") == 0);
        for (const std::string& target : simd_targets()) {
            CAPTURE(target);
            force_simd_target(target);
            CHECK(pieces_of(settings, text) == pieces);
        }
        force_simd_target("");
    }
}

TEST_CASE("bytes that are not UTF-8 never stall the scanner or give an oversized term", "[scanner]") {
    Analyzer analyzer(make_analyzer_settings(GENERATE("standard", "english", "whitespace", "simple")));
    for (unsigned round = 0; round < 40; ++round) {
        test::Random random(round);
        std::string text = random_text(random) + 'a';
        for (int i = 0; i < 20; ++i) {
            text.insert(random.below(text.size()), random.one_in(20) ? 5000 : 1,
                        static_cast<char>(0x80 + random.below(0x80)));
        }
        CHECK(std::ranges::all_of(analyzer.analyze(text), [&](const Token& token) {
            return token.term.size() <= max_term_bytes && token.end <= text.size();
        }));
    }
}

TEST_CASE("an unknown SIMD target is refused with the known ones", "[scanner]") {
    CHECK_THROWS_WITH(force_simd_target("MMX"), Catch::Contains(simd_targets().front()));
}
