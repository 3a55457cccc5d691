#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/alphabet.hpp"
#include "analysis/dictionary_breaker.hpp"
#include "analysis/stemmer.hpp"
#include "analysis/stop_list.hpp"
#include "analysis/word_breaker.hpp"
#include "base/buffer.hpp"
#include "base/utf8.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex {

/// What one piece gives: a term per position, empty where a stop word leaves a gap.
struct PieceTerms {
    std::span<const std::string_view> terms;
    std::uint32_t long_tokens = 0;  ///< tokens that were over the length limit, and were cut into several terms
};

/// Turns the pieces from a PieceScanner into terms. These depend on the piece alone, so callers may remember them.
/// Use each from one thread.
class PieceAnalyzer {
public:
    /// Throws as Analyzer's constructor does.
    explicit PieceAnalyzer(const AnalyzerSettings& settings);

    [[nodiscard]] const Alphabet& alphabet() const { return alphabet_; }

    /// The views last until the next call; one may be `piece` itself.
    [[nodiscard]] PieceTerms analyze(std::string_view piece);

    /// The same in constant memory: calls `visit(term, word)` for each position, and returns the number of long tokens.
    /// The term lasts for that call only.
    template <class Visit>
    std::uint32_t for_each_term(std::string_view piece, Visit visit) {
        if (!is_ascii_word(piece)) return break_into_terms(piece, visit);
        visit(term_of(bare(piece)), piece);
        return 0;
    }

private:
    /// The scanner has already folded ASCII, and kept its punctuation only where that joins.
    [[nodiscard]] bool is_ascii_word(std::string_view piece) const {
        if (!trusts_scanner_ || piece.size() > WordBreaker::max_utf16_units) return false;
        return is_ascii(piece) && piece.find_first_not_of('_') != std::string_view::npos;
    }

    /// Empty for a stop word.
    [[nodiscard]] std::string_view term_of(std::string_view folded_word) {
        return stop_words_.has(folded_word) ? std::string_view() : stemmer_.stem(folded_word);
    }

    [[nodiscard]] std::string_view bare(std::string_view word) const {
        return alphabet_.kind() == Alphabet::Kind::english ? without_possessive(word) : word;
    }

    [[nodiscard]] static std::string_view without_possessive(std::string_view word);

    template <class Visit>
    std::uint32_t break_into_terms(std::string_view piece, Visit visit) {
        std::uint32_t long_tokens = 0;
        bool after_cut = false;
        WordBreaker breaker(alphabet_, piece, alphabet_.uses_dictionaries() ? &dictionary_ : nullptr);
        for (Word word; breaker.next(word);) {
            std::string_view rest = bare(word.text);
            if (word.needs_folding) {
                folded_.clear();
                alphabet_.fold(rest, folded_);
                rest = folded_;
            }
            bool cut = word.cut;
            while (!rest.empty()) {
                std::string_view term = rest;
                if (word.needs_folding) {
                    // Folding can lengthen a word, and turns some ligatures into several.
                    term = whole_characters(rest.substr(0, rest.find(' ')), max_term_bytes);
                    cut |= term.size() < rest.size() && rest[term.size()] != ' ';
                }
                rest.remove_prefix(std::max<std::size_t>(term.size(), 1));
                if (!term.empty()) visit(term_of(trims_words_ ? alphabet_.language().trimmed(term) : term), word.text);
            }
            long_tokens += cut && !after_cut;
            after_cut = word.cut;
        }
        return long_tokens;
    }

    Alphabet alphabet_;
    StopSet stop_words_;
    Stemmer stemmer_;
    bool trusts_scanner_;  // to have made a word of an ASCII piece
    bool trims_words_;
    DictionaryBreaker dictionary_;
    std::string folded_;
    std::string_view only_term_;
    Bytes texts_;
    Buffer<std::string_view> terms_;
};

}  // namespace mpindex
