#pragma once

#include <charconv>
#include <string_view>

namespace mpindex {

/// Whether all of `text` is a decimal number that fits. Only then does `number` hold it.
template <class Number>
[[nodiscard]] bool parse_whole(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace mpindex
