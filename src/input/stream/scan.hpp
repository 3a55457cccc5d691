#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

// The vectorised searches of the input code. None reads outside its text.
namespace mpindex {

[[nodiscard]] std::size_t count_byte(std::string_view text, char byte);

/// The position of the first of these bytes, or the text's size.
[[nodiscard]] std::size_t find_any(std::string_view text, char a, char b, char c);

/// The position of the first `doc`, in any case, that follows `<` or `/` and precedes `>` or white space; or npos.
[[nodiscard]] std::size_t find_doc_name(std::string_view text);

/// One bit for each byte of a page, and at least 128 more. The bit just past the page is set in all but `doubtful`.
struct MarkupBits {
    Buffer<std::uint64_t> specials;  ///< `<` and `&`
    Buffer<std::uint64_t> closers;   ///< `>`
    Buffer<std::uint64_t> doubtful;  ///< each `>` that may lie inside a quoted attribute value
};

void find_markup(std::string_view page, MarkupBits& bits);

}  // namespace mpindex
