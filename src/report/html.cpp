#include "report/html.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace mpindex::report {
namespace {

bool is_unseen(UChar32 character) {
    constexpr std::uint32_t categories = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
    // Joiners are part of the spelling of Persian, Indic scripts and emoji.
    if (u_hasBinaryProperty(character, UCHAR_JOIN_CONTROL) != 0) return false;
    return (U_GET_GC_MASK(character) & categories) != 0 || U_IS_UNICODE_NONCHAR(character);
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    for (std::size_t next = 0; next < text.size();) {
        const std::size_t start = next;
        UChar32 character = 0;
        U8_NEXT(bytes, next, text.size(), character);
        if (character < 0) {
            for (std::size_t i = start; i < next; ++i) safe += fmt::format("\\x{:02x}", bytes[i]);
        } else if (is_unseen(character)) {
            safe += fmt::format("\\u{{{:x}}}", character);
        } else if (std::string_view("<>&\"'").find(text[start]) != std::string_view::npos) {
            safe += fmt::format("&#{};", character);
        } else {
            safe += text.substr(start, next - start);
        }
    }
    return safe;
}

Html verbatim(std::string_view text) {
    return html("<bdi>{}</bdi>", text);
}

Html bar(double part, double whole, std::string_view colour) {
    if (part <= 0 || whole <= 0) return {};
    return html(R"(<i class="{}" style="width:{:.1f}%"></i>)", colour, 100 * part / whole);
}

Html key(std::string_view colour, std::string_view meaning) {
    return html(R"(<span class="key"><i class="{}"></i>{}</span> )", colour, meaning);
}

Html table(const Html& headings, const Html& rows) {
    return html("<div class=\"scroll\"><table>\n<thead><tr>{}\n<tbody>{}\n</table></div>\n", headings, rows);
}

Html section(std::string_view id, std::string_view heading, const Html& body) {
    return html("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", id, heading, body);
}

}  // namespace mpindex::report
