#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "analysis/alphabet.hpp"
#include "analysis/stemmer.hpp"
#include "analysis/stop_list.hpp"
#include "base/text.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex {
namespace {

std::string unicode_note(const AnalyzerSettings& settings) {
    const std::string_view analyzer = without_language(settings.name);
    if (analyzer != "standard" && analyzer != "simple") return "";
    const UnicodeVersion recorded = UnicodeVersion::parse(settings.unicode_version);
    const UnicodeVersion own = UnicodeVersion::of_icu();
    if (recorded == own) return "";
    const bool uses_dictionaries = analyzer == "standard" && settings.revision > 1;
    return fmt::format("the index follows Unicode {} and this program's ICU has {}, so {}{} may give other terms",
                       recorded.text(), own.text(), recorded < own ? "a few rare characters" : "the newest characters",
                       uses_dictionaries ? " and some Thai, Lao, Khmer or Burmese words" : "");
}

std::string stemmer_note(const AnalyzerSettings& settings) {
    if (!Stemmer::exists(settings.stemmer)) return "";
    const std::string own = Stemmer(settings.stemmer).version();
    if (own == settings.stemmer_version) return "";
    return fmt::format("the index was stemmed by {} and this program has {}, so a few words may get other stems",
                       printable(settings.stemmer_version), own);
}

/// A tag such as pt-BR stands for its language.
std::string analyzer_for(std::string_view tag, std::string_view named_analyzer) {
    std::string code(tag.substr(0, tag.find_first_of("-_")));
    for (char& letter : code) letter = static_cast<char>(letter | 0x20);
    if (!std::ranges::contains(language_codes(), code)) {
        throw UsageError(
            fmt::format("there are no rules for the language '{}'; choose from {}, or leave out --language",
                        printable(tag), fmt::join(language_codes(), ", ")));
    }
    std::string analyzer = code == "en" ? "english" : std::string(language_prefix) + code;
    if (named_analyzer.empty() || named_analyzer == "standard" || named_analyzer == analyzer) return analyzer;
    throw UsageError(
        fmt::format("--language chooses the analyzer; leave out --analyzer {}", printable(named_analyzer)));
}

std::string_view default_stemmer(const std::string& analyzer) {
    if (analyzer == "english") return "porter";
    const Language& language = *language_of(analyzer);
    if (Stemmer::exists(language.stemmer)) return language.stemmer;
    throw UsageError(fmt::format(
        "--language {} needs the Snowball stemmer '{}', which this mpindex lacks; install a libstemmer that "
        "has it (libstemmer-dev on Debian) and compile mpindex again, or add --stemmer none to do without",
        language.code, language.stemmer));
}

}  // namespace

std::vector<std::string> language_codes() {
    std::vector<std::string> codes{"en"};
    for (const Language& language : languages()) codes.emplace_back(language.code);
    std::ranges::sort(codes);
    return codes;
}

AnalyzerSettings make_analyzer_settings(std::string_view name, std::string_view stemmer, std::string_view stopwords,
                                        std::string_view language) {
    AnalyzerSettings settings = Alphabet::latest_rules(
        !language.empty() ? analyzer_for(language, name) : std::string(name.empty() ? "standard" : name));
    const bool english = settings.name == "english";
    settings.stemmer = !stemmer.empty() ? stemmer : default_stemmer(settings.name);
    settings.stemmer_version = Stemmer(settings.stemmer).version();
    settings.stopwords = load_stop_list(!stopwords.empty() ? stopwords
                                        : english          ? "english"
                                                           : "none",
                                        Alphabet(settings));
    return settings;
}

std::string analysis_note(const AnalyzerSettings& settings) {
    const std::string unicode = unicode_note(settings);
    const std::string stemmer = stemmer_note(settings);
    return unicode + (unicode.empty() || stemmer.empty() ? "" : "; ") + stemmer;
}

std::optional<AnalyzerSettings> merged_analysis(const AnalyzerSettings& one, const AnalyzerSettings& other) {
    AnalyzerSettings merged = one;
    merged.unicode_version = other.unicode_version;
    merged.stemmer_version = other.stemmer_version;
    if (merged != other) return std::nullopt;
    // Under the earlier Unicode, no query could reach a term that has a later character.
    merged.unicode_version = std::ranges::max(one.unicode_version, other.unicode_version, {}, UnicodeVersion::parse);
    merged.stemmer_version = std::ranges::max(one.stemmer_version, other.stemmer_version, {}, [](const auto& version) {
        return std::pair(version.size(), std::string_view(version));
    });
    return merged;
}

std::string analysis_difference(const AnalyzerSettings& one, const AnalyzerSettings& other) {
    if (without_language(one.name) != without_language(other.name)) return "--analyzer";
    if (one.name != other.name) return "--language";
    if (one.stemmer != other.stemmer) return "--stemmer";
    if (one.revision != other.revision) {
        return fmt::format("the revision of the analyzer's rules ({} and {})", one.revision, other.revision);
    }
    if (one.stopwords != other.stopwords) return "--stopwords";
    if (one.unicode_version != other.unicode_version) {
        return fmt::format("the version of Unicode ({} and {})", printable(one.unicode_version),
                           printable(other.unicode_version));
    }
    return one.stemmer_version != other.stemmer_version ? "the release of Snowball" : "";
}

}  // namespace mpindex
