#pragma once

#include <unicode/utf8.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/language.hpp"
#include "analysis/roles.hpp"
#include "base/utf8.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

struct Character {
    /// The `folded` of a character that folds to several or to none, or that may compose with the one before it.
    static constexpr char32_t folds_in_context = 0x1FFFFF;

    char32_t code = 0;
    char32_t folded = 0;
    Role role = Role::separator;
    std::uint8_t size = 0;  ///< in UTF-8
};

/// How one analyzer sees each character. It asks ICU when it first meets one, so it costs nothing to make.
/// Safe to share among threads.
class Alphabet {
public:
    enum class Kind : std::uint8_t { standard, english, whitespace, simple };

    /// The name, revision and Unicode version of a new index. Throws UsageError if no analyzer has this name.
    [[nodiscard]] static AnalyzerSettings latest_rules(std::string_view analyzer);

    /// Throws Error if this program does not know the analyzer or its revision.
    explicit Alphabet(const AnalyzerSettings& settings);

    [[nodiscard]] Kind kind() const { return kind_; }

    [[nodiscard]] const Language& language() const { return *language_; }

    /// Whether all apostrophes fold to one, and İ to i.
    [[nodiscard]] bool unifies_letters() const { return revision_ >= 2; }
    /// Whether the Turkish ı does too.
    [[nodiscard]] bool has_one_i() const { return unifies_letters() && language_->case_locale == nullptr; }
    /// Whether a dictionary is to find the words in a Southeast Asian run.
    [[nodiscard]] bool uses_dictionaries() const { return revision_ >= 2 && kind_ == Kind::standard; }

    /// The character at `at`, which must be before `end`. Bytes that are not UTF-8 read as U+FFFD.
    [[nodiscard, gnu::always_inline]] Character read(const char* at, const char* end) const {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(at);
        std::ptrdiff_t size = 0;
        UChar32 code = 0;
        U8_NEXT_OR_FFFD(bytes, size, end - at, code);
        std::uint32_t entry = std::atomic_ref(entries_[code]).load(std::memory_order_relaxed);
        if (entry == 0) [[unlikely]] {
            entry = learn(static_cast<char32_t>(code));
        }
        return {static_cast<char32_t>(code), entry >> folded_shift, static_cast<Role>(entry & role_bits),
                static_cast<std::uint8_t>(size)};
    }

    /// Appends the folded form of `text` to `out`.
    void fold(std::string_view text, std::string& out) const;

private:
    static constexpr std::uint32_t role_bits = 0x7F;
    static constexpr std::uint32_t known_bit = 0x80;
    static constexpr unsigned folded_shift = 8;

    [[nodiscard]] std::uint32_t learn(char32_t code) const;
    [[nodiscard]] Role role_of(char32_t code) const;
    [[nodiscard]] char32_t fold_alone(char32_t code) const;
    [[nodiscard]] char32_t unified(char32_t folded) const;
    void append_case_folded(std::string_view text, std::string& out) const;
    void fold_in_context(std::string_view text, std::string& out) const;

    Kind kind_;
    const Language* language_;
    std::uint32_t revision_;
    UnicodeVersion unicode_;
    std::uint32_t* entries_;  // shared by all alphabets of the same rules; 0 where not yet known
};

}  // namespace mpindex
