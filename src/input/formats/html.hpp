#pragma once

#include <string_view>

#include "input/formats/draft.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {

enum class Markup : std::uint8_t {
    html,  ///< tags are found as a browser finds them
    xml,   ///< the same, and CDATA sections are text everywhere, not only in SVG and MathML
    sgml,  ///< newswire, where `<` often stands unescaped: what is not plainly a tag is text
};

/// Turns markup into text in one pass: without tags, comments, scripts and styles, and with entities decoded.
/// Every tag but those of inline elements, such as <b>, keeps words apart. White space is otherwise left as it is.
class MarkupStripper {
public:
    /// Appends to `out`, the page's title first, and returns where in it the rest of the text starts.
    std::size_t strip(std::string_view page, Markup markup, Bytes& out);

private:
    MarkupBits bits_;
};

/// The charset that a Content-Type value names; empty if none.
[[nodiscard]] std::string_view charset_in(std::string_view text);

/// Adds the title and the text of a page to `draft`. A byte order mark, else `charset`, else the page's own <meta> or
/// XML declaration, gives the encoding. A page with such a declaration, or in an .xhtml file, is XML.
void parse_page(std::string_view page, std::string_view charset, MarkupStripper& stripper, Draft& draft,
                Markup markup = Markup::html);

/// The same for plain text, which can declare nothing itself.
void parse_plain_page(std::string_view page, std::string_view charset, Draft& draft);

}  // namespace mpindex
