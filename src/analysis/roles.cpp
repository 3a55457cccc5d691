#include "analysis/roles.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <array>

namespace mpindex {
namespace {

using VersionParts = std::array<std::uint8_t, U_MAX_VERSION_LENGTH>;

Role role_in_icu(UChar32 code) {
    const bool pictographic = u_hasBinaryProperty(code, UCHAR_EXTENDED_PICTOGRAPHIC);
    const bool southeast_asian = u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
    switch (u_getIntPropertyValue(code, UCHAR_WORD_BREAK)) {
        case U_WB_ALETTER:
            return pictographic ? Role::pictographic_letter : Role::letter;
        case U_WB_HEBREW_LETTER:
            return Role::hebrew_letter;
        case U_WB_NUMERIC:
            return Role::digit;
        case U_WB_KATAKANA:
            return Role::katakana;
        case U_WB_EXTENDNUMLET:
            return Role::connector;
        case U_WB_MIDLETTER:
            return Role::mid_letter;
        case U_WB_MIDNUM:
            return Role::mid_digit;
        case U_WB_MIDNUMLET:
            return Role::mid_either;
        case U_WB_SINGLE_QUOTE:
            return Role::single_quote;
        case U_WB_DOUBLE_QUOTE:
            return Role::double_quote;
        case U_WB_REGIONAL_INDICATOR:
            return Role::regional_indicator;
        case U_WB_ZWJ:
            return Role::zero_width_joiner;
        case U_WB_EXTEND:
        case U_WB_FORMAT:
            if (u_hasBinaryProperty(code, UCHAR_EMOJI_MODIFIER)) return Role::skin_tone;
            return southeast_asian ? Role::southeast_asian_mark : Role::mark;
        default:
            break;
    }
    if (pictographic) return Role::pictograph;
    if (southeast_asian) return Role::southeast_asian;
    if (code == '#' || code == '*') return Role::keycap_base;
    const std::int32_t script = u_getIntPropertyValue(code, UCHAR_SCRIPT);
    return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA ? Role::ideograph : Role::separator;
}

/// Characters, or places set aside for emoji, to which a version of Unicode gave another role.
struct RoleChange {
    char32_t first;
    char32_t last;
    Role old_role;
    UnicodeVersion version;
};

constexpr auto role_changes = [] {
    using enum Role;
    return std::to_array<RoleChange>({
        {0x2E5, 0x2EB, separator, {13, 0}},
        {0x55A, 0x55A, separator, {13, 0}},
        {0x55F, 0x55F, separator, {13, 0}},
        {0x58A, 0x58A, separator, {13, 0}},
        {0xA708, 0xA716, separator, {13, 0}},
        {0x1FB00, 0x1FBFF, pictograph, {13, 0}},
        {0x16FE2, 0x16FE2, separator, {14, 0}},
        {0x600, 0x605, mark, {15, 1}},
        {0x6DD, 0x6DD, mark, {15, 1}},
        {0x70F, 0x70F, mark, {15, 1}},
        {0x890, 0x891, mark, {15, 1}},
        {0x8E2, 0x8E2, mark, {15, 1}},
        {0x110BD, 0x110BD, mark, {15, 1}},
        {0x110CD, 0x110CD, mark, {15, 1}},
        {0x19DA, 0x19DA, southeast_asian, {16, 0}},
        {0xFE10, 0xFE10, mid_digit, {16, 0}},
        {0xFE14, 0xFE14, mid_digit, {16, 0}},
        {0xB8, 0xB8, separator, {17, 0}},
        {0x2388, 0x2388, pictograph, {17, 0}},
        {0x2600, 0x2605, pictograph, {17, 0}},
        {0x2607, 0x2612, pictograph, {17, 0}},
        {0x2614, 0x2685, pictograph, {17, 0}},
        {0x2690, 0x2705, pictograph, {17, 0}},
        {0x2708, 0x2712, pictograph, {17, 0}},
        {0x2763, 0x2767, pictograph, {17, 0}},
        {0x1F000, 0x1F0FF, pictograph, {17, 0}},
        {0x1F10D, 0x1F10F, pictograph, {17, 0}},
        {0x1F12F, 0x1F12F, pictograph, {17, 0}},
        {0x1F16C, 0x1F16F, pictograph, {17, 0}},
        {0x1F1AD, 0x1F1E5, pictograph, {17, 0}},
        {0x1F260, 0x1F3FA, pictograph, {17, 0}},
        {0x1F400, 0x1F53D, pictograph, {17, 0}},
        {0x1F546, 0x1F64F, pictograph, {17, 0}},
        {0x1F680, 0x1F6FF, pictograph, {17, 0}},
        {0x1F774, 0x1F77F, pictograph, {17, 0}},
        {0x1F7D5, 0x1F7FF, pictograph, {17, 0}},
        {0x1F8AE, 0x1F8FF, pictograph, {17, 0}},
        {0x1F947, 0x1FAFF, pictograph, {17, 0}},
        {0x1FC00, 0x1FFFD, pictograph, {17, 0}},
    });
}();

}  // namespace

UnicodeVersion UnicodeVersion::of_icu() {
    VersionParts parts{};
    u_getUnicodeVersion(parts.data());
    return {parts[0], parts[1]};
}

UnicodeVersion UnicodeVersion::parse(const std::string& text) {
    VersionParts parts{};
    u_versionFromString(parts.data(), text.c_str());
    const UnicodeVersion version{parts[0], parts[1]};
    return version.text() == text ? version : UnicodeVersion{};
}

std::string UnicodeVersion::text() const {
    return fmt::format("{}.{}", number, point);
}

bool is_later_than(char32_t code, UnicodeVersion version) {
    VersionParts age{};
    u_charAge(static_cast<UChar32>(code), age.data());
    return UnicodeVersion{age[0], age[1]} > version;
}

Role word_role(char32_t code, UnicodeVersion version) {
    Role role = role_in_icu(static_cast<UChar32>(code));
    if (version >= UnicodeVersion::of_icu()) return role;
    for (const RoleChange& change : role_changes) {
        if (code >= change.first && code <= change.last && version < change.version) role = change.old_role;
    }
    // The places of new emoji were set aside long before.
    return is_later_than(code, version) && role != Role::pictograph ? Role::separator : role;
}

Role simple_role(char32_t code, UnicodeVersion version) {
    if (is_later_than(code, version)) return Role::separator;
    const std::uint32_t category = U_GET_GC_MASK(static_cast<UChar32>(code));
    if ((category & (U_GC_L_MASK | U_GC_ND_MASK)) != 0) return Role::letter;
    return (category & U_GC_M_MASK) != 0 ? Role::mark : Role::separator;
}

}  // namespace mpindex
