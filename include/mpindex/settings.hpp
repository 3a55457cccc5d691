#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mpindex/fields.hpp"

namespace mpindex {

/// Everything that decides which terms a text gives. An index records it, so that queries and later additions are
/// analysed as its documents were.
struct AnalyzerSettings {
    std::string name;                    ///< standard, english, whitespace or simple
    std::string stemmer;                 ///< none, porter or a Snowball language
    std::vector<std::string> stopwords;  ///< sorted, distinct, and folded as the analyzer folds
    std::uint32_t revision = 0;          ///< of mpindex's own rules
    std::string unicode_version;
    std::string stemmer_version;

    bool operator==(const AnalyzerSettings&) const = default;
};

/// How much of each occurrence an index keeps.
enum class PostingsLevel : std::uint8_t { docs, freqs, positions };

[[nodiscard]] std::string_view name_of(PostingsLevel level);

/// What is fixed for the life of an index.
struct IndexSettings {
    AnalyzerSettings analyzer;
    PostingsLevel postings = PostingsLevel::positions;
    bool store = false;
    bool store_records = false;  ///< only with `store`
    Schema schema;

    bool operator==(const IndexSettings&) const = default;
};

}  // namespace mpindex
