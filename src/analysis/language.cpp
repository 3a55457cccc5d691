#include "analysis/language.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace mpindex {
namespace {

constexpr std::u32string_view arabic_marks = U"\u0610\u061A\u0640\u0640\u064B\u065F\u0670\u0670\u06D6\u06ED";
constexpr std::u32string_view persian_letters = U"\u064A\u06CC\u0649\u06CC\u0643\u06A9";
constexpr std::u32string_view hebrew_marks = U"\u0591\u05BD\u05BF\u05BF\u05C1\u05C2\u05C4\u05C5\u05C7\u05C7";
constexpr std::u32string_view stress_marks = U"\u0300\u0301";
constexpr std::u32string_view stressed_cyrillic = U"ѐеѝи";

// An index records only its language's code and the standard analyzer's revision. So a change to a row needs a new
// revision, and a new row needs none.
constexpr auto language_table = std::to_array<Language>({
    {.code = "ar", .stemmer = "arabic", .marks = arabic_marks},
    {.code = "az", .case_locale = "az", .suffix_apostrophe = true},
    {.code = "be", .marks = stress_marks, .variants = stressed_cyrillic},
    {.code = "bg", .marks = stress_marks, .variants = stressed_cyrillic},
    {.code = "ca", .stemmer = "catalan", .elisions = "d l m n s t"},
    {.code = "da", .stemmer = "danish"},
    {.code = "de", .stemmer = "german"},
    {.code = "el", .stemmer = "greek"},
    {.code = "eo", .stemmer = "esperanto"},
    {.code = "es", .stemmer = "spanish"},
    {.code = "et", .stemmer = "estonian"},
    {.code = "eu", .stemmer = "basque"},
    {.code = "fa", .marks = arabic_marks, .variants = persian_letters},
    {.code = "fi", .stemmer = "finnish"},
    {.code = "fr", .stemmer = "french", .elisions = "c d j l m n s t qu jusqu lorsqu puisqu quoiqu"},
    {.code = "ga", .stemmer = "irish", .elisions = "b d m"},
    {.code = "he", .marks = hebrew_marks},
    {.code = "hi", .stemmer = "hindi"},
    {.code = "hu", .stemmer = "hungarian"},
    {.code = "hy", .stemmer = "armenian"},
    {.code = "id", .stemmer = "indonesian"},
    {.code = "it",
     .stemmer = "italian",
     .elisions = "c d l m n s t v gl un all coll dall dell nell sull agl dagl degl negl sugl quell quest"},
    {.code = "ja", .pairs = true},
    {.code = "km"},
    {.code = "ko", .pairs = true},
    {.code = "lo"},
    {.code = "lt", .stemmer = "lithuanian"},
    {.code = "my"},
    {.code = "nb", .stemmer = "norwegian"},
    {.code = "ne", .stemmer = "nepali"},
    {.code = "nl", .stemmer = "dutch"},
    {.code = "nn", .stemmer = "norwegian"},
    {.code = "no", .stemmer = "norwegian"},
    {.code = "pt", .stemmer = "portuguese"},
    // Snowball 2 knows only the forms with a cedilla.
    {.code = "ro", .stemmer = "romanian", .variants = U"\u0219\u015F\u021B\u0163"},
    {.code = "ru", .stemmer = "russian", .marks = stress_marks, .variants = U"ѐеѝиёе"},
    {.code = "sr", .stemmer = "serbian", .marks = stress_marks, .variants = stressed_cyrillic},
    {.code = "sv", .stemmer = "swedish"},
    {.code = "ta", .stemmer = "tamil"},
    {.code = "th"},
    {.code = "tr", .stemmer = "turkish", .case_locale = "tr", .suffix_apostrophe = true},
    {.code = "uk", .marks = stress_marks, .variants = stressed_cyrillic},
    {.code = "ur", .marks = arabic_marks, .variants = persian_letters},
    {.code = "yi", .stemmer = "yiddish"},
    {.code = "zh", .pairs = true},
});

}  // namespace

char32_t Language::spelling_of(char32_t folded) const {
    for (std::size_t i = 0; i < marks.size(); i += 2) {
        if (folded >= marks[i] && folded <= marks[i + 1]) return 0;
    }
    for (std::size_t i = 0; i < variants.size(); i += 2) {
        if (folded == variants[i]) return variants[i + 1];
    }
    return folded;
}

std::string_view Language::trimmed(std::string_view word) const {
    const std::size_t apostrophe = word.find('\'');
    if (apostrophe == 0 || apostrophe == std::string_view::npos || apostrophe + 1 == word.size()) return word;
    const std::string_view start = word.substr(0, apostrophe);
    if (suffix_apostrophe) return start;
    const auto is_start = [&](const auto& elision) { return std::string_view(elision) == start; };
    return std::ranges::any_of(std::views::split(elisions, ' '), is_start) ? word.substr(apostrophe + 1) : word;
}

std::span<const Language> languages() {
    return language_table;
}

const Language* language_of(std::string_view analyzer) {
    static constexpr Language none;
    if (!analyzer.starts_with(language_prefix)) return &none;
    const auto* found = std::ranges::find(language_table, analyzer.substr(language_prefix.size()), &Language::code);
    return found != language_table.end() ? found : nullptr;
}

}  // namespace mpindex
