#pragma once

#include <string_view>

namespace mpindex {

/// An encoding of the WHATWG Encoding Standard, which says what browsers take each charset label to mean.
struct WebEncoding {
    const char* icu_name;
    std::string_view labels;      ///< with spaces between them
    std::u16string_view changes;  ///< pairs of a byte that ICU reads otherwise and its character
};

/// Null if browsers do not know the label. Letter case and white space around it do not count.
[[nodiscard]] const WebEncoding* web_encoding(std::string_view label);

}  // namespace mpindex
