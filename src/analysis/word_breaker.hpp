#pragma once

#include <span>
#include <string_view>

#include "analysis/alphabet.hpp"
#include "analysis/dictionary_breaker.hpp"

namespace mpindex {

struct Word {
    std::string_view text;
    bool needs_folding = true;  ///< false only if folding would change nothing
    bool cut = false;           ///< it reached the length limit, and the next word carries on
};

/// Finds the words of a text as Lucene's StandardTokenizer does: at each place the longest word, number, ideograph,
/// Southeast Asian run or emoji of UAX #29 and UTS #51. An alphabet of only letters and marks gives plain runs.
class WordBreaker {
public:
    /// A longer word is cut.
    static constexpr std::size_t max_utf16_units = 255;

    /// A dictionary splits Southeast Asian runs further. All three must outlive the breaker.
    WordBreaker(const Alphabet& alphabet, std::string_view text, DictionaryBreaker* dictionary = nullptr)
        : alphabet_(alphabet), rest_(text), dictionary_(dictionary) {}

    /// Sets `word` to the next one, or returns false after the last.
    [[nodiscard]] bool next(Word& word) { return !rest_.empty() && find(word); }

private:
    [[nodiscard]] bool find(Word& word);
    [[nodiscard]] Word match_any();
    [[nodiscard]] Word match_in_long_text();
    [[nodiscard]] Word match_in_dictionary();

    const Alphabet& alphabet_;
    std::string_view rest_;
    DictionaryBreaker* dictionary_;
    std::span<const char* const> word_ends_;  // that the dictionary has found ahead
    const char* lead_in_end_ = rest_.data();  // of the latest run of connectors and extenders
};

}  // namespace mpindex
