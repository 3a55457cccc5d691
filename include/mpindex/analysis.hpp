#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/settings.hpp"

namespace mpindex {

/// No term is longer: Lucene's 255 UTF-16 units, at up to 3 bytes each.
inline constexpr std::size_t max_term_bytes = 765;

[[nodiscard]] std::vector<std::string> analyzer_names();

/// What `--language` takes: codes of ISO 639-1, in order.
[[nodiscard]] std::vector<std::string> language_codes();

/// Resolves the options `--analyzer`, `--stemmer`, `--stopwords` and `--language`; an empty one takes its default. A
/// language becomes part of the name, as in "standard:de", and `name` may be one such.
/// Throws UsageError for an unknown name or a stemmer that this build lacks, and IoError for an unreadable stop list.
[[nodiscard]] AnalyzerSettings make_analyzer_settings(std::string_view name, std::string_view stemmer = {},
                                                      std::string_view stopwords = {}, std::string_view language = {});

/// A sentence for the user if `settings` come from another release of ICU or Snowball, so that a few words may give
/// other terms than they did there; otherwise empty.
[[nodiscard]] std::string analysis_note(const AnalyzerSettings& settings);

/// The settings for an index that joins two others: those of the later ICU and Snowball. Nothing if they differ in
/// more.
[[nodiscard]] std::optional<AnalyzerSettings> merged_analysis(const AnalyzerSettings& one,
                                                              const AnalyzerSettings& other);

/// The weightiest thing in which two settings differ, such as "--stemmer"; empty if they are equal.
[[nodiscard]] std::string analysis_difference(const AnalyzerSettings& one, const AnalyzerSettings& other);

struct Token {
    enum class Kind : std::uint8_t {
        word,
        unspaced_word,  ///< of a script that puts no spaces between its words, such as Thai or Katakana
        character,      ///< of such a script, whose words the analyzer does not know, such as Han
        pair,           ///< of such characters, between their own tokens; only in some languages
    };

    std::string term;
    std::uint32_t position = 0;
    std::size_t begin = 0;  ///< bytes of the text that gave the term
    std::size_t end = 0;
    Kind kind = Kind::word;

    bool operator==(const Token&) const = default;
};

/// Turns valid UTF-8 into terms, by the rules that its settings record. Cheap to make; use each from one thread.
class Analyzer {
public:
    /// Throws Error if this program does not know those rules, or lacks the stemmer.
    explicit Analyzer(const AnalyzerSettings& settings);
    Analyzer(Analyzer&&) noexcept;
    Analyzer& operator=(Analyzer&&) noexcept;
    ~Analyzer();

    [[nodiscard]] std::vector<Token> analyze(std::string_view text);

    /// The same one at a time, for a long text. `word` is the part of `text` that gave the term, which lasts for the
    /// call.
    using TokenVisitor = std::function<void(std::string_view term, std::uint32_t position, std::string_view word)>;
    void for_each_token(std::string_view text, const TokenVisitor& visit);

    /// A part of a word, folded and elided as terms are but neither stemmed nor stopped.
    [[nodiscard]] std::string fold(std::string_view text) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
