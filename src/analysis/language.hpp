#pragma once

#include <span>
#include <string_view>

namespace mpindex {

/// What one language adds to the standard analyzer. The default adds nothing.
struct Language {
    std::string_view code{};  ///< of ISO 639-1
    std::string_view stemmer = "none";
    const char* case_locale = nullptr;  ///< for ICU, where case differs from Unicode's default
    std::u32string_view marks{};        ///< the first and last of each range of characters that are dropped
    std::u32string_view variants{};     ///< each folded letter that is replaced, and its replacement
    std::string_view elisions{};        ///< the words that are dropped before an apostrophe, with spaces between
    bool suffix_apostrophe = false;     ///< what follows an apostrophe is only a suffix
    bool pairs = false;                 ///< neighbouring characters of Han, Hiragana or Hangul also make a term

    /// 0 for a mark.
    [[nodiscard]] char32_t spelling_of(char32_t folded) const;

    [[nodiscard]] bool trims_words() const { return !elisions.empty() || suffix_apostrophe; }
    /// A folded word without what an apostrophe joins to it. Something is always left.
    [[nodiscard]] std::string_view trimmed(std::string_view word) const;
};

/// By code. English is not among them, since it has an analyzer of its own.
[[nodiscard]] std::span<const Language> languages();

/// An analyzer's name may end in a language, as in "standard:de".
inline constexpr std::string_view language_prefix = "standard:";

/// The default if the name has no language, and null if it has one that this program does not know.
[[nodiscard]] const Language* language_of(std::string_view analyzer);

[[nodiscard]] inline std::string_view without_language(std::string_view analyzer) {
    return analyzer.starts_with(language_prefix) ? "standard" : analyzer;
}

}  // namespace mpindex
