#pragma once

#include <cstddef>
#include <string_view>

namespace mpindex {

/// Writes the stem that Lucene's PorterStemmer gives a lower-case word, and returns its size.
/// The stem is never longer than the word, so `out` needs only that much room; it may be where the word is.
[[nodiscard]] std::size_t porter_stem(std::string_view word, char* out);

/// False for most words that are their own stem, judging by the last letter.
[[nodiscard]] inline bool may_have_porter_suffix(std::string_view word) {
    constexpr unsigned last_letters = [] {
        unsigned bits = 0;
        for (const char letter : std::string_view("cdegilmnrstuy")) bits |= 1U << (letter - 'a');
        return bits;
    }();
    const unsigned letter = word.size() > 2 ? static_cast<unsigned char>(word.back() - 'a') : 26;
    return letter < 26 && (last_letters >> letter & 1) != 0;
}

}  // namespace mpindex
