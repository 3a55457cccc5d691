#include "analysis/substring_clues.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "analysis/alphabet.hpp"

namespace mpindex {
namespace {

/// The part of a string from the first to the last place where a word must end or begin. It is analysed the same in
/// any text.
std::optional<std::string_view> inner_part(std::string_view string, const Alphabet& alphabet) {
    const char* first = nullptr;
    const char* last = nullptr;
    for (const char *at = string.data(), *end = at + string.size(); at < end;) {
        const Character character = alphabet.read(at, end);
        if (character.role == Role::separator || character.role == Role::ideograph) {
            if (first == nullptr) first = at;
            last = character.role == Role::separator ? at + character.size : at;
        }
        at += character.size;
    }
    return first != nullptr ? std::optional(std::string_view(first, last)) : std::nullopt;
}

/// Letters and digits always join, and each of those that fold alone is in the term as it folds, unless what follows
/// composes with it.
void add_fragments(std::string_view part, bool starts_word, bool ends_word, const Alphabet& alphabet,
                   std::vector<WordFragment>& fragments) {
    // Far below the length at which a word is cut, so that no fragment is cut twice.
    constexpr std::size_t most_bytes = 100;
    const char* const end = part.data() + part.size();
    const char* first = part.data();
    const char* last = first;  // where the latest letter starts
    const auto add = [&](const char* until) {
        WordFragment fragment{.starts_word = starts_word && first == part.data()};
        alphabet.fold(whole_characters({first, until}, most_bytes), fragment.letters);
        if (fragment.letters.size() >= (fragment.starts_word ? 2 : 4)) fragments.push_back(std::move(fragment));
    };
    for (const char* at = first; at < end;) {
        const Character character = alphabet.read(at, end);
        const bool folds_alone = character.folded != Character::folds_in_context;
        if (folds_alone && Roles{Role::letter, Role::hebrew_letter, Role::digit}.has(character.role)) {
            last = at;
        } else {
            add(folds_alone ? at : last);
            first = last = at + character.size;
        }
        at += character.size;
    }
    add(ends_word ? end : last);
}

}  // namespace

bool WordFragment::may_be_in(std::string_view term) const {
    if (starts_word) return term.starts_with(letters);
    if (term.contains(letters) || term.size() + U8_MAX_LENGTH > max_term_bytes) return true;
    // A long word may have been cut within the fragment, which leaves at least half of it on one side.
    const std::string_view whole = letters;
    for (std::size_t size = (whole.size() + 1) / 2; size < whole.size() && size <= term.size(); ++size) {
        if (term.back() == whole[size - 1] && term.ends_with(whole.substr(0, size))) return true;
        const std::size_t rest = whole.size() - size;
        if (term.front() == whole[rest] && term.starts_with(whole.substr(rest))) return true;
    }
    return false;
}

SubstringClues clues_of(std::string_view string, const AnalyzerSettings& settings, Analyzer& analyzer) {
    // Under another release of ICU or Snowball, the index may not have the terms that this program makes.
    const bool is_portable = is_ascii(string) && settings.stemmer_version.empty();
    if (!is_portable && !analysis_note(settings).empty()) return {};

    const Alphabet alphabet(settings);
    const std::optional<std::string_view> inner = inner_part(string, alphabet);
    SubstringClues clues;
    // Stored text has a line break between the texts of a field, whose positions lie far apart.
    for (const auto line : std::views::split(inner.value_or(""), '\n')) {
        std::vector<Token> tokens = analyzer.analyze(std::string_view(line));
        if (!tokens.empty()) clues.phrases.push_back(std::move(tokens));
    }
    if (settings.stemmer != "none" || alphabet.language().trims_words()) return clues;

    add_fragments(inner ? std::string_view(string.begin(), inner->begin()) : string, false, inner.has_value(), alphabet,
                  clues.fragments);
    if (inner) add_fragments({inner->end(), string.end()}, true, false, alphabet, clues.fragments);
    std::erase_if(clues.fragments, [&](const WordFragment& fragment) {
        return std::ranges::any_of(settings.stopwords,
                                   [&](const std::string& word) { return fragment.may_be_in(word); });
    });
    std::ranges::stable_sort(clues.fragments, std::greater{}, [](const WordFragment& fragment) {
        return std::pair(fragment.starts_word, fragment.letters.size());
    });
    return clues;
}

}  // namespace mpindex
