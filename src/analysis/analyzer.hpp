#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/settings.hpp"

namespace mpindex {

/// No term is longer: Lucene's 255 UTF-16 units, at up to 3 bytes each.
inline constexpr std::size_t max_term_bytes = 765;

/// Resolves the options `--analyzer`, `--stemmer` and `--stopwords`; an empty one takes the analyzer's default.
/// Throws UsageError for an unknown name and IoError for an unreadable stop list.
[[nodiscard]] AnalyzerSettings make_analyzer_settings(std::string_view name, std::string_view stemmer = {},
                                                      std::string_view stopwords = {});

struct Token {
    std::string term;
    std::uint32_t position = 0;
    std::size_t begin = 0;  ///< bytes of the text that gave the term
    std::size_t end = 0;

    bool operator==(const Token&) const = default;
};

/// What one piece gives: a term per position, empty where a stop word leaves a gap.
struct PieceTerms {
    std::span<const std::string_view> terms;
    std::uint32_t long_tokens = 0;  ///< tokens that were over the length limit, and were cut into several terms
};

/// Turns valid UTF-8 into terms. Cheap to make; use each from one thread.
class Analyzer {
public:
    /// Throws Error if this program would not analyse text as `settings` records.
    explicit Analyzer(const AnalyzerSettings& settings);
    Analyzer(Analyzer&&) noexcept;
    Analyzer& operator=(Analyzer&&) noexcept;
    ~Analyzer();

    /// The terms of a whole text: those of its pieces, one after another.
    [[nodiscard]] std::vector<Token> analyze(std::string_view text);

    /// The same one at a time, for a long text. `word` is the part of `text` that gave the term, which lasts for the
    /// call.
    using TokenVisitor = std::function<void(std::string_view term, std::uint32_t position, std::string_view word)>;
    void for_each_token(std::string_view text, const TokenVisitor& visit);

    /// The terms of one piece from a PieceScanner: a pure function, so callers may remember its results.
    /// The views last until the next call; one may be `piece` itself.
    [[nodiscard]] PieceTerms analyze_piece(std::string_view piece);

    /// The start of a word, folded as terms are but neither stemmed nor stopped, for prefix queries.
    [[nodiscard]] std::string fold_prefix(std::string_view prefix);

private:
    struct Rules;
    std::unique_ptr<Rules> rules_;
};

}  // namespace mpindex
