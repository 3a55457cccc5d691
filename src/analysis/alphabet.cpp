#include "analysis/alphabet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>

#include "base/text.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

struct KnownAnalyzer {
    std::string_view name;
    /// Raise this whenever any text would give other terms, and keep the old rules for the indexes that record them.
    std::uint32_t latest_revision;
};

/// In the order of Alphabet::Kind.
constexpr auto known_analyzers =
    std::to_array<KnownAnalyzer>({{"standard", 2}, {"english", 1}, {"whitespace", 1}, {"simple", 2}});

/// That of Lucene's tokenizer.
constexpr UnicodeVersion english_unicode{12, 1};

constexpr char32_t dotted_capital_i = 0x130;
constexpr char32_t dotless_i = 0x131;
constexpr char32_t dot_above = 0x307;

Alphabet::Kind recorded_kind(const AnalyzerSettings& settings) {
    const auto* found = std::ranges::find(known_analyzers, without_language(settings.name), &KnownAnalyzer::name);
    if (found == known_analyzers.end() || language_of(settings.name) == nullptr || settings.revision < 1 ||
        settings.revision > found->latest_revision) {
        throw Error(
            fmt::format("the index was analysed by revision {} of the analyzer '{}', which needs a later mpindex",
                        settings.revision, printable(settings.name)));
    }
    if (found->name != "whitespace" && UnicodeVersion::parse(settings.unicode_version) == UnicodeVersion{}) {
        throw Error(fmt::format("the index records the Unicode version '{}', which needs a later mpindex",
                                printable(settings.unicode_version)));
    }
    return static_cast<Alphabet::Kind>(found - known_analyzers.begin());
}

/// A table lasts as long as the process, and only the pages that are touched take memory.
std::uint32_t* shared_table(const std::string& analyzer, std::uint32_t revision, UnicodeVersion unicode) {
    static std::mutex mutex;
    static auto& tables = *new std::map<std::tuple<std::string, std::uint32_t, UnicodeVersion>, void*>;
    const std::scoped_lock lock(mutex);
    void*& table = tables[{analyzer, revision, unicode}];
    if (table == nullptr) table = std::calloc(UCHAR_MAX_VALUE + 1, sizeof(std::uint32_t));
    if (table == nullptr) throw std::bad_alloc();
    return static_cast<std::uint32_t*>(table);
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

/// Unicode counts these two apostrophes as letters.
bool is_letter_apostrophe(char32_t code) {
    return code == 0x2BB || code == 0x2BC;
}

/// In a script without spaces for which ICU has no dictionary, each character is a word, as in Han.
Role role_beside_dictionaries(char32_t code, Role role) {
    // The signs of repetition and abbreviation, which ICU would leave on the word before them.
    if (std::u32string_view(U"ๆฯໆຯៗ").find(code) != std::u32string_view::npos) return Role::separator;
    switch (u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_SCRIPT)) {
        case USCRIPT_THAI:
        case USCRIPT_LAO:
        case USCRIPT_KHMER:
        case USCRIPT_MYANMAR:
            return role;
        case USCRIPT_YI:
        case USCRIPT_JAVANESE:
        case USCRIPT_BALINESE:
            return role == Role::letter ? Role::ideograph : role;
        default:
            break;
    }
    const bool lost = role == Role::separator && u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_IDEOGRAPHIC);
    return lost || role == Role::southeast_asian ? Role::ideograph : role;
}

}  // namespace

std::vector<std::string> analyzer_names() {
    std::vector<std::string> names;
    for (const KnownAnalyzer& known : known_analyzers) names.emplace_back(known.name);
    return names;
}

AnalyzerSettings Alphabet::latest_rules(std::string_view analyzer) {
    const auto* found = std::ranges::find(known_analyzers, without_language(analyzer), &KnownAnalyzer::name);
    if (found == known_analyzers.end() || language_of(analyzer) == nullptr) {
        throw UsageError(
            fmt::format("unknown analyzer '{}'; choose from {}", analyzer, fmt::join(analyzer_names(), ", ")));
    }
    AnalyzerSettings settings;
    settings.name = analyzer;
    settings.revision = found->latest_revision;
    if (analyzer != "whitespace") {
        settings.unicode_version = (analyzer == "english" ? english_unicode : UnicodeVersion::of_icu()).text();
    }
    return settings;
}

Alphabet::Alphabet(const AnalyzerSettings& settings)
    : kind_(recorded_kind(settings)),
      language_(language_of(settings.name)),
      revision_(settings.revision),
      unicode_(UnicodeVersion::parse(settings.unicode_version)),
      entries_(shared_table(settings.name, revision_, unicode_)) {}

Role Alphabet::role_of(char32_t code) const {
    if (kind_ == Kind::whitespace) return u_isUWhiteSpace(static_cast<UChar32>(code)) ? Role::separator : Role::letter;
    if (unifies_letters() && is_letter_apostrophe(code)) code = U'’';
    if (kind_ == Kind::simple) return simple_role(code, unicode_);
    if (language_->pairs && code >= U'가' && code <= U'힣') return Role::ideograph;
    const Role role = word_role(code, unicode_);
    return uses_dictionaries() && !is_later_than(code, unicode_) ? role_beside_dictionaries(code, role) : role;
}

/// What people type in place of a folded character, or the character itself; 0 if they leave it out.
char32_t Alphabet::unified(char32_t folded) const {
    constexpr char32_t hebrew_geresh = 0x5F3;
    constexpr char32_t hebrew_gershayim = 0x5F4;
    if (folded == U'‘' || folded == U'’' || folded == hebrew_geresh || is_letter_apostrophe(folded)) return '\'';
    if (folded == hebrew_gershayim) return '"';
    return folded == dotless_i && has_one_i() ? 'i' : language_->spelling_of(folded);
}

void Alphabet::append_case_folded(std::string_view text, std::string& out) const {
    const auto piece_of = [](std::string_view all) {
        return icu::StringPiece(all.data(), static_cast<std::int32_t>(all.size()));
    };
    UErrorCode status = U_ZERO_ERROR;
    std::string lowered;
    if (language_->case_locale != nullptr) {
        icu::StringByteSink<std::string> lower_sink(&lowered);
        icu::CaseMap::utf8ToLower(language_->case_locale, 0, piece_of(text), lower_sink, nullptr, status);
        text = lowered;
    }
    icu::StringByteSink<std::string> sink(&out);
    case_folder().normalizeUTF8(0, piece_of(text), sink, nullptr, status);
    check_icu(status);
}

char32_t Alphabet::fold_alone(char32_t code) const {
    const auto point = static_cast<UChar32>(code);
    if (kind_ == Kind::whitespace) return code;
    if (kind_ == Kind::english) return static_cast<char32_t>(u_tolower(point));
    if (is_later_than(code, unicode_)) return code;
    if (unifies_letters() && code == dotted_capital_i) return 'i';
    const icu::Normalizer2& folder = case_folder();
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString alone(point);
    if (language_->case_locale != nullptr) alone.toLower(icu::Locale(language_->case_locale));
    const icu::UnicodeString folded = folder.normalize(alone, status);
    check_icu(status);
    if (!folder.hasBoundaryBefore(point) || folded.countChar32() != 1) return Character::folds_in_context;
    const auto only = static_cast<char32_t>(folded.char32At(0));
    if (!unifies_letters() || only == 0) return only;
    return unified(only) != 0 ? unified(only) : Character::folds_in_context;
}

std::uint32_t Alphabet::learn(char32_t code) const {
    const std::uint32_t entry =
        fold_alone(code) << folded_shift | known_bit | static_cast<std::uint32_t>(role_of(code));
    std::atomic_ref(entries_[code]).store(entry, std::memory_order_relaxed);
    return entry;
}

void Alphabet::fold_in_context(std::string_view text, std::string& out) const {
    const std::size_t start = out.size();
    append_case_folded(text, out);
    if (!unifies_letters()) return;
    char* const bytes = out.data();
    std::size_t size = start;
    // No character is replaced by a longer one.
    for (const char *at = bytes + start, *end = bytes + out.size(); at < end;) {
        const Character character = read(at, end);
        if (const char32_t typed = unified(character.code); typed != character.code) {
            if (typed != 0) U8_APPEND_UNSAFE(bytes, size, typed);
        } else if (character.code != dot_above || size == start || bytes[size - 1] != 'i') {
            for (std::size_t i = 0; i < character.size; ++i) bytes[size++] = at[i];
        }
        at += character.size;
    }
    if (size == out.size()) return;
    // An i that is new, or has lost its second dot, may compose with the accent after it.
    const std::string changed = out.substr(start, size - start);
    out.resize(start);
    append_case_folded(changed, out);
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
            return fold_in_context(text, out);
        }
        U8_APPEND_UNSAFE(bytes, size, character.folded);
        at += character.size;
    }
    out.resize(size);
}

}  // namespace mpindex
