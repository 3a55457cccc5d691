#include "input/formats/html.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/web_encodings.hpp"

namespace mpindex {
namespace {

/// The value after `name=` in the text, without its quotes.
std::string_view value_named(std::string_view text, std::string_view name) {
    for (std::size_t equals = text.find('='); equals != ascii::npos; equals = text.find('=', equals + 1)) {
        const std::string_view before = ascii::trim(text.substr(0, equals));
        if (before.size() < name.size() || !ascii::same(before.substr(before.size() - name.size()), name)) continue;
        const std::string_view value = text.substr(std::min(text.find_first_not_of("= \t\"'", equals), text.size()));
        return value.substr(0, value.find_first_of("\"';, \t\r\n/>?"));
    }
    return {};
}

/// Removes the start of `rest` up to the first of `ends`, and returns it.
std::string_view take_before(std::string_view& rest, std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(taken.size());
    return taken;
}

/// The charset that a <meta> tag declares, if any. Takes the tag's attributes from `rest`.
std::string_view take_meta_charset(std::string_view& rest) {
    std::string_view charset;
    std::string_view content;
    bool is_content_type = false;
    while (!(rest = ascii::trim_front(rest)).empty() && rest[0] != '>' && rest[0] != '<') {
        const std::string_view name = take_before(rest, "=/<> \t\n\v\f\r");
        std::string_view value;
        if ((rest = ascii::trim_front(rest)).starts_with('/')) {
            rest.remove_prefix(1);
        } else if (rest.starts_with('=')) {
            rest = ascii::trim_front(rest.substr(1));
            const bool is_quoted = rest.starts_with('"') || rest.starts_with('\'');
            const char quote = is_quoted ? rest[0] : '\0';
            rest.remove_prefix(is_quoted ? 1 : 0);
            value = is_quoted ? ascii::take_until(rest, quote) : take_before(rest, "> \t\n\v\f\r");
        }
        if (ascii::same(name, "charset") && charset.empty()) charset = value.substr(0, value.find_first_of("\"';/"));
        if (ascii::same(name, "content")) content = value;
        if (ascii::same(name, "http-equiv")) is_content_type = ascii::same(ascii::trim(value), "content-type");
    }
    return charset.empty() && is_content_type ? charset_in(content) : charset;
}

/// Is offered labels in their order of rank. The first that browsers know wins, or else the first of all.
class CharsetChoice {
public:
    void offer(std::string_view label) {
        if (is_settled_) return;
        is_settled_ = web_encoding(label) != nullptr;
        if (is_settled_ || label_.empty()) label_ = label;
    }

    /// A declaration that could be read as ASCII is not in UTF-16.
    void offer_from_page(std::string_view label) {
        const WebEncoding* const encoding = is_settled_ ? nullptr : web_encoding(label);
        offer(encoding != nullptr && ascii::starts(encoding->icu_name, "UTF-16") ? "utf-8" : label);
    }

    [[nodiscard]] bool is_settled() const { return is_settled_; }
    [[nodiscard]] std::string_view label() const { return label_; }

private:
    std::string_view label_;
    bool is_settled_ = false;
};

/// Browsers look at the first 1,024 bytes, and start again if they meet a declaration later in the head.
void offer_meta_charsets(std::string_view page, CharsetChoice& choice) {
    constexpr std::size_t always_searched = 1024;
    constexpr std::size_t searched_if_utf8 = 8192;
    bool is_in_body = false;
    bool needs_charset = false;
    for (std::string_view rest = page; !choice.is_settled() && !rest.empty();) {
        ascii::take_until(rest, '<');
        const std::size_t at = page.size() - rest.size();
        if (is_in_body && at > always_searched) return;
        if (at > searched_if_utf8 && !std::exchange(needs_charset, true) && is_valid_utf8(page)) return;
        if (rest.starts_with("!--")) {
            rest.remove_prefix(std::min(rest.find("-->", 1), rest.size()));
        } else if (ascii::starts(rest, "meta") && rest.size() > 4 && (ascii::is_space(rest[4]) || rest[4] == '/')) {
            rest.remove_prefix(4);
            choice.offer_from_page(take_meta_charset(rest));
        } else if (ascii::starts(rest, "body")) {
            is_in_body = true;
        }
    }
}

std::string_view charset_of_page(std::string_view page, std::string_view header_charset, Markup markup) {
    CharsetChoice choice;
    choice.offer(header_charset);
    const std::string_view in_prolog =
        page.starts_with("<?xml") ? value_named(page.substr(0, page.find('>')), "encoding") : "";
    if (markup == Markup::xml) choice.offer_from_page(in_prolog);
    offer_meta_charsets(page, choice);
    choice.offer_from_page(in_prolog);
    return choice.label();
}

/// A byte order mark outranks every other word on the encoding. Nothing if the page has none.
std::optional<std::string_view> convert_marked(std::string_view page, Draft& draft) {
    page = ascii::trim_front(page);
    if (page.starts_with(ascii::byte_order_mark)) return ascii::without_bom(page);
    if (!page.starts_with("\xFF\xFE") && !page.starts_with("\xFE\xFF")) return std::nullopt;
    Bytes& converted = draft.scratch();
    Transcoder::open("UTF-16")->convert(page, true, converted);
    return converted.view();
}

}  // namespace

std::string_view charset_in(std::string_view text) {
    return value_named(text, "charset");
}

void parse_page(std::string_view page, std::string_view charset, MarkupStripper& stripper, Draft& draft,
                Markup markup) {
    if (draft.dialect().format == Format::html &&
        ascii::contains(draft.path.substr(draft.path.rfind('/') + 1), ".xht")) {
        markup = Markup::xml;
    }
    const std::optional<std::string_view> marked = convert_marked(page, draft);
    page = marked ? *marked : draft.convert(page, charset_of_page(ascii::trim_front(page), charset, markup));
    if (ascii::trim_front(page).starts_with("<?xml")) markup = Markup::xml;

    Bytes& text = draft.scratch();
    const std::size_t title_end = stripper.strip(page, markup, text);
    draft.title = draft.validate(ascii::trim(text.view().substr(0, title_end)));
    for (const std::string_view field : {draft.title, draft.validate(ascii::trim(text.view().substr(title_end)))}) {
        if (!field.empty()) draft.fields.push_back(field);
    }
}

void parse_plain_page(std::string_view page, std::string_view charset, Draft& draft) {
    const std::optional<std::string_view> marked = convert_marked(page, draft);
    draft.fields.push_back(ascii::trim(draft.validate(marked ? *marked : draft.convert(page, charset))));
}

}  // namespace mpindex
