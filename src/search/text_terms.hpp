#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "mpindex/analysis.hpp"

namespace mpindex {

using TermFrequencies = std::unordered_map<std::string, std::uint32_t>;

/// Adds the terms that the analyzer makes of `text`.
inline void add_terms_of(std::string_view text, Analyzer& analyzer, TermFrequencies& frequencies) {
    std::string key;
    analyzer.for_each_token(
        text, [&](std::string_view term, std::uint32_t, std::string_view) { ++frequencies[key.assign(term)]; });
}

}  // namespace mpindex
