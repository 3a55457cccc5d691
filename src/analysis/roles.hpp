#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <string>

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
inline constexpr Roles southeast_asians{Role::southeast_asian, Role::southeast_asian_mark};

struct UnicodeVersion {
    std::uint8_t number = 0;
    std::uint8_t point = 0;

    [[nodiscard]] static UnicodeVersion of_icu();
    /// Reads a text such as "15.1". Anything else is version 0.
    [[nodiscard]] static UnicodeVersion parse(const std::string& text);
    [[nodiscard]] std::string text() const;

    auto operator<=>(const UnicodeVersion&) const = default;
};

/// Whether Unicode gave the character a meaning only after `version`.
[[nodiscard]] bool is_later_than(char32_t code, UnicodeVersion version);

/// The role that a character had in that version of Unicode, or has in ICU's if that is the earlier one.
[[nodiscard]] Role word_role(char32_t code, UnicodeVersion version);

/// Only letters, marks and separators; a digit counts as a letter.
[[nodiscard]] Role simple_role(char32_t code, UnicodeVersion version);

}  // namespace mpindex
