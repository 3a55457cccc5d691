#include "input/formats/html.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// The value after `name=` in the text, without its quotes.
std::string_view value_named(std::string_view text, std::string_view name) {
    for (std::size_t equals = text.find('='); equals != ascii::npos; equals = text.find('=', equals + 1)) {
        const std::string_view before = ascii::trim(text.substr(0, equals));
        if (before.size() < name.size() || !ascii::same(before.substr(before.size() - name.size()), name)) continue;
        const std::string_view value = text.substr(std::min(text.find_first_not_of("= \t\"'", equals), text.size()));
        return value.substr(0, value.find_first_of("\"'; \t\r\n/>?"));
    }
    return {};
}

std::string_view charset_declared_in(std::string_view page) {
    // The standard asks for the first 1,024 bytes, but many pages put a long comment or script first.
    const std::string_view start = page.substr(0, 8192);
    std::string_view charset =
        start.starts_with("<?xml") ? value_named(start.substr(0, start.find('>')), "encoding") : "";
    for (std::size_t at = start.find('<'); at != ascii::npos && charset.empty(); at = start.find('<', at + 1)) {
        const std::string_view rest = start.substr(at);
        if (rest.starts_with("<!--")) {
            if ((at = start.find("-->", at + 2)) == ascii::npos) break;
        } else if (ascii::starts(rest, "<meta")) {
            charset = charset_in(rest.substr(0, rest.find_first_of("<>", 1)));
        } else if (ascii::starts(rest, "<body")) {
            break;
        }
    }
    // A declaration that could be read as ASCII is not in UTF-16.
    return ascii::starts(charset, "utf-16") || ascii::same(charset, "unicode") ? "utf-8" : charset;
}

}  // namespace

std::string_view charset_in(std::string_view text) {
    return value_named(text, "charset");
}

void parse_page(std::string_view page, std::string_view charset, MarkupStripper& stripper, Draft& draft) {
    if (page.starts_with(ascii::byte_order_mark)) {
        charset = "utf-8";
    } else if (page.starts_with("\xFF\xFE") || page.starts_with("\xFE\xFF")) {
        charset = "utf-16";
    } else if (charset.empty()) {
        charset = charset_declared_in(page);
    }
    Bytes& text = draft.scratch();
    const std::size_t title_end = stripper.strip(ascii::without_bom(draft.convert(page, charset)), Markup::html, text);
    for (const std::string_view field : {text.view().substr(0, title_end), text.view().substr(title_end)}) {
        if (!ascii::trim(field).empty()) draft.fields.push_back(draft.validate(ascii::trim(field)));
    }
}

}  // namespace mpindex
