#include "analysis/analyzer.hpp"

#include <fmt/format.h>

#include "analysis/piece_scanner.hpp"
#include "analysis/stemmer.hpp"
#include "analysis/stop_list.hpp"
#include "analysis/word_breaker.hpp"
#include "base/buffer.hpp"
#include "base/utf8.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Raise this whenever any text would give other terms.
constexpr std::uint32_t rules_revision = 1;

std::string_view without_possessive(std::string_view word) {
    if (word.size() < 3 || (word.back() != 's' && word.back() != 'S')) return word;
    const std::string_view start = word.substr(0, word.size() - 1);
    for (const std::string_view apostrophe : {"'", "\u2019", "\uFF07"}) {
        if (start.ends_with(apostrophe)) return start.substr(0, start.size() - apostrophe.size());
    }
    return word;
}

void require_same(std::string_view what, const std::string& recorded, const std::string& own) {
    if (recorded == own) return;
    throw Error(
        fmt::format("the index was analysed with {} '{}', but this program has '{}', so the same text could give other "
                    "terms; use the program that built the index, or build the index again",
                    what, recorded, own));
}

}  // namespace

struct Analyzer::Rules {
    explicit Rules(const AnalyzerSettings& recorded)
        : settings(recorded), alphabet(recorded.name), stop_words(recorded.stopwords), stemmer(recorded.stemmer) {}

    /// The scanner has already folded ASCII, and kept its punctuation only where that joins.
    [[nodiscard]] bool is_ascii_word(std::string_view piece) const {
        if (alphabet.kind() == Alphabet::Kind::whitespace || piece.size() > WordBreaker::max_utf16_units) return false;
        return is_ascii(piece) && piece.find_first_not_of('_') != std::string_view::npos;
    }

    /// Empty for a stop word.
    [[nodiscard]] std::string_view term_of(std::string_view folded_word) {
        return stop_words.has(folded_word) ? std::string_view() : stemmer.stem(folded_word);
    }

    [[nodiscard]] std::string_view bare(std::string_view word) const {
        return alphabet.kind() == Alphabet::Kind::english ? without_possessive(word) : word;
    }

    /// Calls `visit(term, word)` for each position of a piece, and returns the number of long tokens.
    /// The term is empty for a stop word, and lasts for that call only.
    template <class Visit>
    std::uint32_t for_each_term(std::string_view piece, Visit visit) {
        std::uint32_t long_tokens = 0;
        bool after_cut = false;
        WordBreaker breaker(alphabet, piece);
        for (Word word; breaker.next(word);) {
            std::string_view rest = bare(word.text);
            if (word.needs_folding) {
                folded.clear();
                alphabet.fold(rest, folded);
                rest = folded;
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
                if (!term.empty()) visit(term_of(term), word.text);
            }
            long_tokens += cut && !after_cut;
            after_cut = word.cut;
        }
        return long_tokens;
    }

    AnalyzerSettings settings;
    Alphabet alphabet;
    StopSet stop_words;
    Stemmer stemmer;
    std::unique_ptr<PieceScanner> scanner;
    std::string folded;
    std::string_view only_term;
    Bytes texts;
    Buffer<std::string_view> terms;
};

AnalyzerSettings make_analyzer_settings(std::string_view name, std::string_view stemmer, std::string_view stopwords) {
    const Alphabet alphabet(name.empty() ? "standard" : name);
    const bool english = alphabet.kind() == Alphabet::Kind::english;
    AnalyzerSettings settings;
    settings.name = name.empty() ? "standard" : name;
    settings.stemmer = !stemmer.empty() ? stemmer : english ? "porter" : "none";
    settings.stemmer_version = Stemmer(settings.stemmer).version();
    settings.stopwords = load_stop_list(!stopwords.empty() ? stopwords : english ? "english" : "none", alphabet);
    settings.revision = rules_revision;
    settings.unicode_version = alphabet.unicode_version();
    return settings;
}

Analyzer::Analyzer(const AnalyzerSettings& settings) : rules_(std::make_unique<Rules>(settings)) {
    require_same("analyzer revision", std::to_string(settings.revision), std::to_string(rules_revision));
    require_same("Unicode version", settings.unicode_version, rules_->alphabet.unicode_version());
    require_same("stemmer version", settings.stemmer_version, rules_->stemmer.version());
}

Analyzer::Analyzer(Analyzer&&) noexcept = default;
Analyzer& Analyzer::operator=(Analyzer&&) noexcept = default;
Analyzer::~Analyzer() = default;

std::vector<Token> Analyzer::analyze(std::string_view text) {
    std::vector<Token> tokens;
    for_each_token(text, [&](std::string_view term, std::uint32_t position, std::string_view word) {
        const auto begin = static_cast<std::size_t>(word.data() - text.data());
        tokens.push_back({std::string(term), position, begin, begin + word.size()});
    });
    return tokens;
}

void Analyzer::for_each_token(std::string_view text, const TokenVisitor& visit) {
    if (!rules_->scanner) rules_->scanner = std::make_unique<PieceScanner>(rules_->settings);
    std::uint32_t position = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const char* const window = rest.data();
        const PieceBatch pieces = rules_->scanner->scan(rest);
        const auto add = [&](std::string_view term, std::string_view word) {
            if (!term.empty()) visit(term, position, {window + (word.data() - pieces.text), word.size()});
            ++position;
        };
        for (std::size_t i = 0; i < pieces.count; ++i) {
            const std::string_view piece(pieces.text + pieces.begins[i], pieces.text + pieces.ends[i]);
            if (rules_->is_ascii_word(piece)) {
                add(rules_->term_of(rules_->bare(piece)), piece);
            } else {
                rules_->for_each_term(piece, add);
            }
        }
    }
}

PieceTerms Analyzer::analyze_piece(std::string_view piece) {
    if (rules_->is_ascii_word(piece)) {
        rules_->only_term = rules_->term_of(rules_->bare(piece));
        return {{&rules_->only_term, 1}};
    }
    Bytes& texts = rules_->texts;
    Buffer<std::string_view>& terms = rules_->terms;
    texts.clear();
    terms.clear();
    const std::uint32_t long_tokens = rules_->for_each_term(piece, [&](std::string_view term, std::string_view) {
        // Other texts are copied, and get their place once the copies have stopped moving.
        if (term.data() != piece.data()) texts.append(term);
        terms.push_back(term);
    });
    const char* copy = texts.data();
    for (std::string_view& term : terms) {
        if (term.data() == piece.data()) continue;
        term = {copy, term.size()};
        copy += term.size();
    }
    return {{terms.data(), terms.size()}, long_tokens};
}

std::string Analyzer::fold_prefix(std::string_view prefix) {
    std::string folded;
    rules_->alphabet.fold(prefix, folded);
    return folded;
}

}  // namespace mpindex
