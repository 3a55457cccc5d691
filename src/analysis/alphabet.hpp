#pragma once

#include <unicode/utf8.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/utf8.hpp"

namespace mpindex {

/// What a character can be in a word. Most are Word_Break values of UAX #29.
enum class Role : std::uint8_t {
    separator,
    letter,
    hebrew_letter,
    pictographic_letter,
    digit,
    katakana,
    connector,
    mid_letter,
    mid_digit,
    mid_either,
    single_quote,
    double_quote,
    mark,
    zero_width_joiner,
    skin_tone,
    southeast_asian_mark,
    southeast_asian,
    ideograph,
    pictograph,
    regional_indicator,
    keycap_base,
};

/// A set of roles.
class Roles {
public:
    constexpr Roles(Role role) : bits_(1U << static_cast<unsigned>(role)) {}  // NOLINT(google-explicit-constructor)
    constexpr Roles(std::initializer_list<Roles> sets) {
        for (const Roles set : sets) bits_ |= set.bits_;
    }

    [[nodiscard]] constexpr bool has(Role role) const { return (bits_ >> static_cast<unsigned>(role) & 1) != 0; }

private:
    std::uint32_t bits_ = 0;
};

inline constexpr Roles letters{Role::letter, Role::hebrew_letter, Role::pictographic_letter};
/// These belong to the character before them.
inline constexpr Roles extenders{Role::mark, Role::zero_width_joiner, Role::skin_tone, Role::southeast_asian_mark};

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

    /// Throws UsageError if no analyzer has this name.
    explicit Alphabet(std::string_view analyzer);

    [[nodiscard]] Kind kind() const { return kind_; }

    /// The version of Unicode that the roles and folding depend on; empty if they depend on none.
    [[nodiscard]] std::string unicode_version() const;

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

    Kind kind_;
    std::uint32_t* entries_;  // shared by all alphabets of the kind; 0 where not yet known
};

}  // namespace mpindex
