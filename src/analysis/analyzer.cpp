#include "analysis/piece_analyzer.hpp"
#include "analysis/piece_scanner.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex {
namespace {

Token::Kind kind_of_word(const Alphabet& alphabet, std::string_view word) {
    const char* const end = word.data() + word.size();
    const Character first = alphabet.read(word.data(), end);
    if (first.role != Role::ideograph) {
        return Roles{southeast_asians, Role::katakana}.has(first.role) ? Token::Kind::unspaced_word : Token::Kind::word;
    }
    for (const char* at = word.data() + first.size; at < end; at += alphabet.read(at, end).size) {
        if (alphabet.read(at, end).role == Role::ideograph) return Token::Kind::pair;
    }
    return Token::Kind::character;
}

}  // namespace

struct Analyzer::State {
    explicit State(const AnalyzerSettings& settings) : pieces(settings), scanner(settings) {}

    PieceAnalyzer pieces;
    PieceScanner scanner;
};

Analyzer::Analyzer(const AnalyzerSettings& settings) : state_(std::make_unique<State>(settings)) {}
Analyzer::Analyzer(Analyzer&&) noexcept = default;
Analyzer& Analyzer::operator=(Analyzer&&) noexcept = default;
Analyzer::~Analyzer() = default;

std::vector<Token> Analyzer::analyze(std::string_view text) {
    std::vector<Token> tokens;
    for_each_token(text, [&](std::string_view term, std::uint32_t position, std::string_view word) {
        const auto begin = static_cast<std::size_t>(word.data() - text.data());
        tokens.push_back(
            {std::string(term), position, begin, begin + word.size(), kind_of_word(state_->pieces.alphabet(), word)});
    });
    return tokens;
}

void Analyzer::for_each_token(std::string_view text, const TokenVisitor& visit) {
    std::uint32_t position = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const char* const window = rest.data();
        const PieceBatch pieces = state_->scanner.scan(rest);
        const auto add = [&](std::string_view term, std::string_view word) {
            if (!term.empty()) visit(term, position, {window + (word.data() - pieces.text), word.size()});
            ++position;
        };
        for (std::size_t i = 0; i < pieces.count; ++i) {
            state_->pieces.for_each_term({pieces.text + pieces.begins[i], pieces.text + pieces.ends[i]}, add);
        }
    }
}

std::string Analyzer::fold(std::string_view text) const {
    std::string folded;
    state_->pieces.alphabet().fold(text, folded);
    return std::string(state_->pieces.alphabet().language().trimmed(folded));
}

}  // namespace mpindex
