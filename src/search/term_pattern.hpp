#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/substring_clues.hpp"

namespace re2 {
class RE2;
}

namespace mpindex {

/// A set of terms, to be found by scanning the dictionary. It takes its texts as they are, so fold them first.
/// Any number of threads may share one.
class TermPattern {
public:
    /// Literal text, and the wildcard after it: `*` for any characters, `?` for one, or 0 for none.
    struct Part {
        std::string text;
        char wildcard = 0;
    };

    /// Cuts a text at its wildcards. A backslash makes the next character ordinary.
    [[nodiscard]] static std::vector<Part> parts_of(std::string_view text);

    [[nodiscard]] static TermPattern wildcard(std::span<const Part> parts);

    /// An edit adds, drops or changes a character, or swaps two neighbours.
    [[nodiscard]] static TermPattern fuzzy(std::string_view word, std::uint32_t edits);

    /// An expression of RE2, which must match a whole term. With `folded_terms` it ignores case.
    /// Throws UsageError if it is malformed or too large.
    [[nodiscard]] static TermPattern regex(const std::string& expression, bool folded_terms);

    /// The terms that may hold the fragment.
    [[nodiscard]] static TermPattern around(WordFragment fragment);

    /// Adds one term to the set. Call it at most once.
    void include(const std::string& term);

    /// Each term of the set begins with just one of these, of which "" is the whole dictionary.
    [[nodiscard]] std::span<const std::string> starts() const { return starts_; }

    [[nodiscard]] bool matches(std::string_view term) const;

private:
    enum class Kind : std::uint8_t { prefix, expression, fuzzy, fragment };

    TermPattern(Kind kind, std::string start) : kind_(kind), prefix_(start), starts_{std::move(start)} {}

    [[nodiscard]] bool is_near(std::string_view term) const;

    Kind kind_;
    std::string prefix_;
    std::vector<std::string> starts_;
    std::string included_;
    std::shared_ptr<const re2::RE2> expression_;
    std::string inner_text_;  // every match holds it, which is far quicker to test than the expression
    std::u32string word_;
    std::uint32_t edits_ = 0;
    WordFragment fragment_;
};

}  // namespace mpindex
