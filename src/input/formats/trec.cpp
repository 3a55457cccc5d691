#include "input/formats/trec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// Whether there are words outside the tags and comments.
bool has_words(std::string_view gap) {
    while (!gap.empty()) {
        std::size_t size = 1;
        if (gap.starts_with('<')) {
            size = std::min(gap.find(gap.starts_with("<!--") ? "-->" : ">"), gap.size());
        } else if (gap.starts_with(ascii::byte_order_mark)) {
            size = ascii::byte_order_mark.size();
        } else if (ascii::is_letter(gap[0]) || ascii::is_digit(gap[0]) || (gap[0] & 0x80) != 0) {
            return true;
        }
        gap.remove_prefix(size);
    }
    return false;
}

class TrecFramer final : public Framer {
public:
    explicit TrecFramer(const Dialect& dialect)
        : is_web_(dialect.format == Format::trecweb), upper_case_(dialect.upper_case_tags) {}

private:
    enum class Tag : std::uint8_t { none, open, close };

    static constexpr std::size_t longest_tag = 8;  // `</doc>` and the byte after it
    static constexpr std::uint64_t longest_examined_gap = 4096;

    Frame next(Window& window, std::uint64_t end) override {
        Tag tag = find_tag(window, UINT64_MAX);
        if (tag == Tag::close) {
            pass_close(window);
            return Frame::unopened_doc;
        }
        if (window.marked_size() > 0) {
            return window.marked_size() > longest_examined_gap || has_words(window.marked()) ? Frame::stray_text
                                                                                             : Frame::filler;
        }
        if (tag == Tag::none || window.offset() >= end) return Frame::end;
        window.advance(1, 0);
        tag = find_tag(window, UINT64_MAX);
        if (tag != Tag::close) return Frame::unclosed_doc;
        pass_close(window);
        return Frame::record;
    }

    bool resume(Window& window, std::uint64_t begin, std::uint64_t end) override {
        window.pass(begin - window.offset());
        Tag tag = Tag::none;
        while ((tag = find_tag(window, end)) == Tag::close) window.advance(1, 0);
        return tag == Tag::open && window.offset() < end;
    }

    static void pass_close(Window& window) { window.advance(std::string_view("</doc>").size()); }

    /// Moves to the `<` of the next tag, or else to the end of the source or to about `limit`.
    Tag find_tag(Window& window, std::uint64_t limit) const {
        while (window.offset() < limit) {
            const std::string_view rest = window.ahead(2 * longest_tag);
            const std::size_t name = find_doc_name(rest);
            if (name == ascii::npos) {
                const bool is_last = rest.size() < 2 * longest_tag;
                window.advance(is_last ? rest.size() : rest.size() - longest_tag);
                if (is_last) break;
                continue;
            }
            window.advance(name >= 2 && rest[name - 1] == '/' ? name - 2 : name - 1);
            const Tag tag = tag_at(window.ahead(longest_tag), window.previous());
            if (tag != Tag::none) return tag;
            window.advance(1);
        }
        return Tag::none;
    }

    [[nodiscard]] Tag tag_at(std::string_view text, char before) const {
        const bool is_close = ascii::starts(text, "</doc>");
        if (!is_close && !ascii::starts(text, "<doc")) return Tag::none;
        if (is_web_) {
            // A page may have such tags of its own, so these must be at the edge of a line.
            const std::string_view after = text.substr(is_close ? 6 : 5);
            const bool at_edge = before == '\n' || before == '\r' || after.empty() || after[0] == '\n' ||
                                 after[0] == '\r' || after.starts_with("<D");
            if (!at_edge || (upper_case_ && text.substr(is_close ? 2 : 1, 3) != "DOC")) return Tag::none;
        }
        return is_close ? Tag::close : Tag::open;
    }

    bool is_web_;
    bool upper_case_;
};

/// Positions in a record.
struct Element {
    std::size_t begin = ascii::npos;
    std::size_t end = ascii::npos;
    std::string_view content;

    explicit operator bool() const { return begin != ascii::npos; }
};

std::size_t find_sgml_tag(std::string_view text, std::string_view opener, std::string_view name, std::size_t from) {
    for (; (from = text.find(opener, from)) != ascii::npos; ++from) {
        const std::string_view rest = text.substr(from + opener.size());
        if (rest.size() > name.size() && ascii::starts(rest, name) &&
            (rest[name.size()] == '>' || ascii::is_space(rest[name.size()]))) {
            break;
        }
    }
    return from;
}

Element find_element(std::string_view text, std::string_view name, std::size_t from = 0) {
    const std::size_t begin = find_sgml_tag(text, "<", name, from);
    if (begin == ascii::npos) return {};
    const std::size_t open_end = text.find('>', begin);
    if (open_end != ascii::npos && text[open_end - 1] == '/') return {begin, open_end + 1, {}};
    const std::size_t close = find_sgml_tag(text, "</", name, open_end);
    if (close == ascii::npos) throw BadInput(reasons::malformed, fmt::format("<{0}> has no </{0}>", name));
    const std::size_t end = std::min(text.find('>', close), text.size() - 1) + 1;
    return {begin, end, text.substr(open_end + 1, close - open_end - 1)};
}

/// As in <DOC id="a">.
std::optional<std::string_view> id_attribute(std::string_view tag) {
    const std::size_t name = ascii::find(tag, " id=");
    if (name == ascii::npos) return std::nullopt;
    std::string_view value = tag.substr(name + 4);
    if (!value.starts_with('"') && !value.starts_with('\'')) return ascii::take_until(value, ' ');
    const char quote = value[0];
    value.remove_prefix(1);
    return ascii::take_until(value, quote);
}

void add_sgml_text(std::string_view markup, MarkupStripper& stripper, Draft& draft) {
    if (ascii::trim_front(markup).empty()) return;
    Bytes& text = draft.scratch();
    stripper.strip(draft.convert(markup), Markup::sgml, text);
    draft.fields.push_back(draft.validate(ascii::trim(text.view())));
}

/// Each name gives one field, from all the elements that have it.
void add_named_elements(std::string_view body, MarkupStripper& stripper, Draft& draft) {
    bool has_any = false;
    for (const std::string& name : draft.options.text_fields) {
        Bytes& joined = draft.scratch();
        for (Element element; (element = find_element(body, name, element ? element.end : 0)); has_any = true) {
            joined.append(element.content);
            joined.push_back('\n');
        }
        add_sgml_text(joined.view(), stripper, draft);
    }
    if (!has_any) {
        throw BadInput(reasons::no_text, fmt::format("the record has no <{}>, which --text-field names",
                                                     fmt::join(draft.options.text_fields, "> or <")));
    }
}

std::string_view charset_of_header(std::string_view header) {
    while (!header.empty()) {
        const std::string_view line = ascii::take_until(header, '\n');
        if (ascii::starts(line, "content-type")) return charset_in(line);
    }
    return {};
}

}  // namespace

std::unique_ptr<Framer> trec_framer(const Dialect& dialect) {
    return std::make_unique<TrecFramer>(dialect);
}

void parse_trec(std::string_view record, MarkupStripper& stripper, Draft& draft) {
    const InputOptions& options = draft.options;
    record.remove_suffix(std::string_view("</doc>").size());
    const std::string_view open_tag = ascii::take_until(record, '>');
    const Element header = draft.dialect().format == Format::trecweb ? find_element(record, "DOCHDR") : Element();
    const std::string_view front = record.substr(0, header.begin);

    const std::string_view id_tag = options.id_field.empty() ? std::string_view("DOCNO") : options.id_field;
    const Element id = find_element(front, id_tag);
    const bool may_be_attribute = options.id_field.empty() || ascii::same(id_tag, "id");
    draft.id = id ? id.content : may_be_attribute ? id_attribute(open_tag) : std::nullopt;
    if (!draft.id)
        throw BadInput(reasons::bad_id,
                       fmt::format("the record has no <{}>; add one, or name another tag with --id-field", id_tag));
    draft.id = draft.decode(ascii::trim(*draft.id));
    if (draft.report != nullptr) {
        *draft.report = {std::string(id ? id_tag : "the id attribute"), options.text_fields};
        if (options.text_fields.empty()) draft.report->text = {header ? "all but DOCNO and DOCHDR" : "all but DOCNO"};
    }

    if (!options.text_fields.empty()) return add_named_elements(record, stripper, draft);
    const Element docno = options.id_field.empty() ? id : find_element(front, "DOCNO");
    add_sgml_text(front.substr(0, docno.begin), stripper, draft);
    if (docno) add_sgml_text(front.substr(docno.end), stripper, draft);
    if (header) {
        parse_page(ascii::trim_front(record.substr(header.end)), charset_of_header(header.content), stripper, draft);
    }
}

}  // namespace mpindex
