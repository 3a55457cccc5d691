#include <fmt/core.h>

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
    if (settings.name != "standard" && settings.name != "simple") return "";
    const UnicodeVersion recorded = UnicodeVersion::parse(settings.unicode_version);
    const UnicodeVersion own = UnicodeVersion::of_icu();
    if (recorded == own) return "";
    const bool uses_dictionaries = settings.name == "standard" && settings.revision > 1;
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

}  // namespace

AnalyzerSettings make_analyzer_settings(std::string_view name, std::string_view stemmer, std::string_view stopwords) {
    AnalyzerSettings settings = Alphabet::latest_rules(name.empty() ? "standard" : name);
    const bool english = settings.name == "english";
    settings.stemmer = !stemmer.empty() ? stemmer : english ? "porter" : "none";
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
    if (one.name != other.name) return "--analyzer";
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
