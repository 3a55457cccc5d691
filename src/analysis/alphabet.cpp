#include "analysis/alphabet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>

#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::array<std::string_view, 4> analyzer_names{"standard", "english", "whitespace", "simple"};

/// Only the pages that are touched take memory.
std::array<std::array<std::uint32_t, UCHAR_MAX_VALUE + 1>, analyzer_names.size()> tables;

Alphabet::Kind kind_named(std::string_view name) {
    const auto* found = std::ranges::find(analyzer_names, name);
    if (found == analyzer_names.end()) {
        throw UsageError(fmt::format("unknown analyzer '{}'; choose from {}", name, fmt::join(analyzer_names, ", ")));
    }
    return static_cast<Alphabet::Kind>(found - analyzer_names.begin());
}

void check_icu(UErrorCode status) {
    if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot fold text: {}", u_errorName(status)));
}

const icu::Normalizer2& case_folder() {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
    check_icu(status);
    return *folder;
}

char32_t fold_alone(UChar32 code) {
    const icu::Normalizer2& folder = case_folder();
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeString folded = folder.normalize(icu::UnicodeString(code), status);
    check_icu(status);
    if (!folder.hasBoundaryBefore(code) || folded.countChar32() != 1) return Character::folds_in_context;
    return static_cast<char32_t>(folded.char32At(0));
}

Role word_role(UChar32 code) {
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

/// Lucene's tokenizer follows Unicode 12.1, so what later versions added or changed is undone.
Role lucene_role(UChar32 code) {
    struct Change {
        UChar32 first;
        UChar32 last;
        Role old_role;
    };
    using enum Role;
    static constexpr auto changes = std::to_array<Change>({
        {0xB8, 0xB8, separator},        {0x2E5, 0x2EB, separator},
        {0x55A, 0x55A, separator},      {0x55F, 0x55F, separator},
        {0x58A, 0x58A, separator},      {0x600, 0x605, mark},
        {0x6DD, 0x6DD, mark},           {0x70F, 0x70F, mark},
        {0x8E2, 0x8E2, mark},           {0x19DA, 0x19DA, southeast_asian},
        {0x2388, 0x2388, pictograph},   {0x2600, 0x2605, pictograph},
        {0x2607, 0x2612, pictograph},   {0x2614, 0x2685, pictograph},
        {0x2690, 0x2705, pictograph},   {0x2708, 0x2712, pictograph},
        {0x2763, 0x2767, pictograph},   {0xA708, 0xA716, separator},
        {0xFE10, 0xFE10, mid_digit},    {0xFE14, 0xFE14, mid_digit},
        {0x110BD, 0x110BD, mark},       {0x110CD, 0x110CD, mark},
        {0x16FE2, 0x16FE2, separator},  {0x1F000, 0x1F0FF, pictograph},
        {0x1F10D, 0x1F10F, pictograph}, {0x1F12F, 0x1F12F, pictograph},
        {0x1F16C, 0x1F16F, pictograph}, {0x1F1AD, 0x1F1E5, pictograph},
        {0x1F260, 0x1F3FA, pictograph}, {0x1F400, 0x1F53D, pictograph},
        {0x1F546, 0x1F64F, pictograph}, {0x1F680, 0x1F6FF, pictograph},
        {0x1F774, 0x1F77F, pictograph}, {0x1F7D5, 0x1F7FF, pictograph},
        {0x1F8AE, 0x1F8FF, pictograph}, {0x1F947, 0x1FFFD, pictograph},
    });
    for (const Change& change : changes) {
        if (code >= change.first && code <= change.last) return change.old_role;
    }
    std::array<std::uint8_t, U_MAX_VERSION_LENGTH> age{};
    u_charAge(code, age.data());
    const Role role = word_role(code);
    return age[0] <= 12 || role == pictograph ? role : separator;
}

Role simple_role(UChar32 code) {
    const std::uint32_t category = U_GET_GC_MASK(code);
    if ((category & (U_GC_L_MASK | U_GC_ND_MASK)) != 0) return Role::letter;
    return (category & U_GC_M_MASK) != 0 ? Role::mark : Role::separator;
}

}  // namespace

Alphabet::Alphabet(std::string_view analyzer)
    : kind_(kind_named(analyzer)), entries_(tables[static_cast<std::size_t>(kind_)].data()) {}

std::string Alphabet::unicode_version() const {
    if (kind_ == Kind::whitespace) return "";
    if (kind_ == Kind::english) return "12.1";
    std::array<std::uint8_t, U_MAX_VERSION_LENGTH> version{};
    u_getUnicodeVersion(version.data());
    return fmt::format("{}.{}", version[0], version[1]);
}

std::uint32_t Alphabet::learn(char32_t code) const {
    const auto point = static_cast<UChar32>(code);
    Role role = Role::separator;
    char32_t folded = code;
    if (kind_ == Kind::whitespace) {
        role = u_isUWhiteSpace(point) ? Role::separator : Role::letter;
    } else if (kind_ == Kind::english) {
        role = lucene_role(point);
        folded = static_cast<char32_t>(u_tolower(point));
    } else {
        role = kind_ == Kind::simple ? simple_role(point) : word_role(point);
        folded = fold_alone(point);
    }
    const std::uint32_t entry = folded << folded_shift | known_bit | static_cast<std::uint32_t>(role);
    std::atomic_ref(entries_[code]).store(entry, std::memory_order_relaxed);
    return entry;
}

void Alphabet::fold(std::string_view text, std::string& out) const {
    const std::size_t start = out.size();
    out.resize(start + U8_MAX_LENGTH * text.size());
    char* const bytes = out.data();
    std::size_t size = start;
    for (const char *at = text.data(), *end = at + text.size(); at < end;) {
        const Character character = read(at, end);
        if (character.folded == Character::folds_in_context) [[unlikely]] {
            out.resize(start);
            icu::StringByteSink<std::string> sink(&out);
            UErrorCode status = U_ZERO_ERROR;
            case_folder().normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr,
                                        status);
            check_icu(status);
            return;
        }
        U8_APPEND_UNSAFE(bytes, size, character.folded);
        at += character.size;
    }
    out.resize(size);
}

}  // namespace mpindex
