#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "mpindex/analysis.hpp"

namespace mpindex {

using TermFrequencies = std::map<std::string, std::uint32_t, std::less<>>;

/// Adds the terms that the analyzer makes of `text`.
inline void add_terms_of(std::string_view text, Analyzer& analyzer, TermFrequencies& frequencies) {
    analyzer.for_each_token(text, [&](std::string_view term, std::uint32_t, std::string_view) {
        auto place = frequencies.lower_bound(term);
        if (place == frequencies.end() || place->first != term) place = frequencies.emplace_hint(place, term, 0);
        ++place->second;
    });
}

}  // namespace mpindex
