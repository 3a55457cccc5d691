#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mpindex/analysis.hpp"

namespace mpindex {

/// Folded letters of a word at the edge of a string, which a text may carry on.
struct WordFragment {
    std::string letters;
    bool starts_word = false;

    /// A text that has the fragment has a term for which this is true.
    [[nodiscard]] bool may_be_in(std::string_view term) const;
};

/// What is certain of the terms of any text that holds a string, whatever stands around it. It may be nothing.
struct SubstringClues {
    std::vector<std::vector<Token>> phrases;  ///< none is empty, or runs over a line break
    std::vector<WordFragment> fragments;      ///< the most telling first
};

/// `analyzer` must be that of `settings`, and `string` must be UTF-8.
[[nodiscard]] SubstringClues clues_of(std::string_view string, const AnalyzerSettings& settings, Analyzer& analyzer);

}  // namespace mpindex
