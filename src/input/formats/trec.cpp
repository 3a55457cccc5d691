#include "input/formats/trec.hpp"

#include <fmt/core.h>

#include "input/formats/elements.hpp"
#include "input/formats/page_keys.hpp"
#include "input/limits.hpp"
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
struct SgmlSpan {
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

SgmlSpan find_element(std::string_view text, std::string_view name, std::size_t from = 0) {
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
std::optional<std::string_view> attribute_of(std::string_view tag, std::string_view name) {
    const std::size_t found = ascii::find(tag, fmt::format(" {}=", name));
    if (found == ascii::npos) return std::nullopt;
    std::string_view value = tag.substr(found + name.size() + 2);
    if (!value.starts_with('"') && !value.starts_with('\'')) return ascii::take_until(value, ' ');
    const char quote = value[0];
    value.remove_prefix(1);
    return ascii::take_until(value, quote);
}

std::string_view sgml_text(std::string_view markup, MarkupStripper& stripper, Draft& draft) {
    Bytes& text = draft.scratch();
    stripper.strip(draft.convert(markup), Markup::sgml, text);
    return draft.validate(ascii::trim(text.view()));
}

void add_sgml_text(std::string_view markup, MarkupStripper& stripper, Draft& draft) {
    if (!ascii::trim_front(markup).empty()) draft.fields.push_back(sgml_text(markup, stripper, draft));
}

bool is_part_of_a_key(std::string_view tag, Mapper& mapper) {
    for (const Slot& slot : mapper.slots()) {
        if (ascii::same(slot.name, tag)) return true;
        for (std::string_view rest = slot.name; !rest.empty();) {
            if (ascii::same(ascii::take_until(rest, '.'), tag)) return true;
        }
    }
    return false;
}

/// Most tags need not close, so only those that the options name become elements. The text after any other tag outside
/// them is an element too, so that it can be reported as left out.
std::vector<Element> find_named_elements(std::string_view body, Mapper& mapper) {
    std::vector<Element> elements;
    std::vector<std::uint32_t> open;
    std::string_view last_name;
    std::size_t last_end = 0;
    for (std::size_t at = 0; at = std::min(body.find('<', at), body.size()), true; ++at) {
        const bool is_close = body.substr(at).starts_with("</");
        const std::string_view rest = body.substr(std::min(at + (is_close ? 2 : 1), body.size()));
        const std::size_t size = find_any(rest, '<', '>', '>');
        const bool is_tag = size < rest.size() && rest[size] == '>' && ascii::is_letter(rest[0]);
        if (!is_tag && at < body.size()) continue;
        if (open.empty() && !ascii::trim_front(body.substr(last_end, at - last_end)).empty() &&
            !ascii::same(last_name, "DOCNO") && !is_part_of_a_key(last_name, mapper)) {
            elements.push_back({last_name, Element::none, last_end, at});
        }
        if (!is_tag) break;
        check_field_count(elements.size());
        const std::string_view name = rest.substr(0, std::min(size, rest.substr(0, size).find_first_of(" \t\r\n/")));
        const auto same =
            std::ranges::find_if(open, [&](std::uint32_t i) { return ascii::same(elements[i].name, name); });
        last_name = is_close ? std::string_view() : name;
        last_end = static_cast<std::size_t>(rest.data() - body.data()) + size + 1;
        if (is_close && same != open.end()) {
            elements[*same].end = at;
            open.erase(same);
        } else if (!is_close && same == open.end() && is_part_of_a_key(name, mapper)) {
            elements.push_back({name, open.empty() ? Element::none : open.back(), last_end, last_end});
            if (rest[size - 1] != '/') open.push_back(static_cast<std::uint32_t>(elements.size() - 1));
        }
    }
    if (!open.empty()) throw BadInput(reasons::malformed, fmt::format("<{0}> has no </{0}>", elements[open[0]].name));
    return elements;
}

void fill_trec_slots(std::string_view open_tag, std::string_view body, MarkupStripper& stripper, Mapper& mapper,
                     Draft& draft) {
    const std::vector<Element> elements = find_named_elements(body, mapper);
    match_elements(elements, body, mapper);
    for (Slot& slot : mapper.slots()) {
        if (slot.values.empty()) {
            if (const auto value = attribute_of(open_tag, slot.name)) slot.values.push_back({*value});
        }
        if (slot.values.empty()) continue;
        if (slot.role == KeyRole::id) {
            slot.values = {{draft.decode(ascii::trim(slot.values[0].text))}};
            continue;
        }
        if (slot.role != KeyRole::text) {
            for (KeyValue& value : slot.values) value.text = sgml_text(value.text, stripper, draft);
            continue;
        }
        // All the elements of one name give one field.
        Bytes& joined = draft.scratch();
        for (const KeyValue& value : slot.values) {
            joined.append(value.text);
            joined.push_back('\n');
        }
        const bool is_empty = ascii::trim_front(joined.view()).empty();
        slot.values = {{sgml_text(joined.view(), stripper, draft), is_empty ? ValueType::null : ValueType::text}};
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

void parse_trec(std::string_view record, MarkupStripper& stripper, Mapper& mapper, Draft& draft) {
    record.remove_suffix(std::string_view("</doc>").size());
    const std::string_view open_tag = ascii::take_until(record, '>');
    const SgmlSpan header = draft.dialect().format == Format::trecweb ? find_element(record, "DOCHDR") : SgmlSpan();
    const std::string_view front = record.substr(0, header.begin);
    const SgmlSpan docno = find_element(front, "DOCNO");
    if (!mapper.gives_id()) {
        draft.id = docno ? docno.content : attribute_of(open_tag, "id");
        if (!draft.id) {
            throw BadInput(reasons::bad_id, "the record has no <DOCNO>; add one, or name another tag with --id-field");
        }
        draft.id = draft.decode(ascii::trim(*draft.id));
    }
    // With --text-field alone, a TRECWEB page is searched for those tags like any other record.
    const bool reads_page = header && (!mapper.gives_text() || !mapper.options().fields.empty());
    if (!mapper.slots().empty()) fill_trec_slots(open_tag, reads_page ? front : record, stripper, mapper, draft);
    if (header && !mapper.slots().empty()) {
        std::string_view lines = ascii::trim_front(header.content);
        const std::string_view url = lines.substr(0, lines.find_first_of(" \t\r\n"));
        ascii::take_until(lines, '\n');
        fill_header_slots(lines, url, mapper, draft);
    }
    if (!mapper.gives_text()) {
        add_sgml_text(front.substr(0, docno.begin), stripper, draft);
        if (docno) add_sgml_text(front.substr(docno.end), stripper, draft);
    }
    if (!reads_page) return;
    const std::size_t kept = draft.fields.size();
    parse_page(ascii::trim_front(record.substr(header.end)), charset_of_header(header.content), stripper, draft);
    if (!mapper.slots().empty()) fill_page_slots(mapper, draft, kept);
}

}  // namespace mpindex
