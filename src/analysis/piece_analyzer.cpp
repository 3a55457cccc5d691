#include "analysis/piece_analyzer.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

const std::string& present_stemmer(const std::string& name) {
    if (Stemmer::exists(name)) return name;
    throw Error(fmt::format(
        "the index was built with the Snowball stemmer '{}', which this mpindex lacks; install a libstemmer "
        "that has it (libstemmer-dev on Debian), and compile mpindex again",
        printable(name)));
}

}  // namespace

PieceAnalyzer::PieceAnalyzer(const AnalyzerSettings& settings)
    : alphabet_(settings),
      stop_words_(settings.stopwords),
      stemmer_(present_stemmer(settings.stemmer), alphabet_.has_one_i()),
      trusts_scanner_(alphabet_.kind() != Alphabet::Kind::whitespace && alphabet_.language().code.empty()),
      trims_words_(alphabet_.language().trims_words()) {}

std::string_view PieceAnalyzer::without_possessive(std::string_view word) {
    if (word.size() < 3 || (word.back() != 's' && word.back() != 'S')) return word;
    const std::string_view start = word.substr(0, word.size() - 1);
    for (const std::string_view apostrophe : {"'", "\u2019", "\uFF07"}) {
        if (start.ends_with(apostrophe)) return start.substr(0, start.size() - apostrophe.size());
    }
    return word;
}

PieceTerms PieceAnalyzer::analyze(std::string_view piece) {
    if (is_ascii_word(piece)) {
        only_term_ = term_of(bare(piece));
        return {{&only_term_, 1}};
    }
    texts_.clear();
    terms_.clear();
    const std::uint32_t long_tokens = break_into_terms(piece, [&](std::string_view term, std::string_view) {
        // Other texts are copied, and get their place once the copies have stopped moving.
        if (term.data() != piece.data()) texts_.append(term);
        terms_.push_back(term);
    });
    const char* copy = texts_.data();
    for (std::string_view& term : terms_) {
        if (term.data() == piece.data()) continue;
        term = {copy, term.size()};
        copy += term.size();
    }
    return {{terms_.data(), terms_.size()}, long_tokens};
}

}  // namespace mpindex
