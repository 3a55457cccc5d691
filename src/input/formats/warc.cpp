#include "input/formats/warc.hpp"

#include <fmt/core.h>

#include <charconv>

#include "input/formats/http.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::size_t warc_header_limit = 256 << 10;
constexpr std::size_t version_line_bytes = 12;

bool is_version_line(std::string_view text) {
    if (!text.starts_with("WARC/")) return false;
    const std::string_view number = text.substr(5, version_line_bytes - 5);
    const std::size_t end = number.find_first_not_of("0123456789.");
    return end >= 3 && end != ascii::npos && ascii::is_space(number[end]);
}

struct WarcHeader {
    std::string_view text;  ///< with its empty line
    std::uint64_t block_bytes = 0;
};

/// ClueWeb09 has empty lines inside headers, so a header ends at the first one after its Content-Length.
std::optional<WarcHeader> read_warc_header(std::string_view text) {
    std::string_view rest = text.substr(0, warc_header_limit);
    if (!is_version_line(rest)) return std::nullopt;
    ascii::take_until(rest, '\n');
    std::optional<std::uint64_t> length;
    while (rest.find('\n') != ascii::npos && !is_version_line(rest)) {
        std::string_view line = ascii::take_until(rest, '\n');
        if (length && (line.empty() || line == "\r")) return WarcHeader{{text.data(), rest.data()}, *length};
        if (length || !ascii::starts(line, "content-length:")) continue;
        line = ascii::trim(line.substr(line.find(':') + 1));
        if (std::from_chars(line.data(), line.data() + line.size(), length.emplace()).ec != std::errc()) break;
    }
    return std::nullopt;
}

enum class Payload : std::uint8_t { other, page, plain_text };

Payload payload_of(std::string_view content_type) {
    const std::string_view type = ascii::trim(ascii::take_until(content_type, ';'));
    if (type.empty() || ascii::contains(type, "html")) return Payload::page;
    if (ascii::is_one_of(type, {"text/css", "text/javascript", "text/dns"})) return Payload::other;
    if (ascii::contains(type, "xml") && !ascii::starts(type, "image/") && !ascii::contains(type, "vnd.")) {
        return Payload::page;
    }
    return ascii::starts(type, "text/") ? Payload::plain_text : Payload::other;
}

/// The header that describes a block's payload, and the payload.
HttpMessage payload_message(std::string_view warc_header, std::string_view block) {
    const std::string_view start = ascii::trim_front(block);
    const bool is_response = ascii::same(header_value(warc_header, "WARC-Type").value_or(""), "response");
    return is_response && start.starts_with("HTTP/") ? split_message(start) : HttpMessage{warc_header, block};
}

std::string_view content_type_of(const HttpMessage& message) {
    const std::string_view type = header_value(message.header, "Content-Type").value_or("");
    return ascii::starts(type, "application/http") ? "" : type;
}

bool is_warc_document(std::string_view warc_header, std::string_view block) {
    const std::string_view type = header_value(warc_header, "WARC-Type").value_or("");
    return ascii::is_one_of(type, {"response", "conversion"}) &&
           payload_of(content_type_of(payload_message(warc_header, block))) != Payload::other;
}

class WarcFramer final : public Framer {
    static constexpr std::size_t examined_bytes = 16 << 10;
    /// How far a wrong Content-Length may reach into the next record without losing that one too.
    static constexpr std::size_t overlap_bytes = 4096;

    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (window.ahead().empty()) return Frame::end;
        if (ascii::is_space(window.ahead()[0])) {
            window.advance(1, 0);
            return Frame::filler;
        }
        std::optional<WarcHeader> header = read_warc_header(window.ahead(examined_bytes));
        if (!header && is_version_line(window.ahead()) && !has_second_version_line(window.ahead())) {
            header = read_warc_header(window.ahead(warc_header_limit));
        }
        if (!header) {
            pass_to_record(window);
            return Frame::bad_warc_header;
        }
        const std::size_t header_bytes = header->text.size();
        const std::string_view start = window.ahead(header_bytes + examined_bytes);
        const std::string_view block =
            start.substr(header_bytes, std::min<std::uint64_t>(header->block_bytes, examined_bytes));
        const bool is_document = is_warc_document(start.substr(0, header_bytes), block);
        window.advance(header_bytes, 0);

        const std::size_t tail = std::min<std::uint64_t>(header->block_bytes, overlap_bytes);
        if (!window.pass(header->block_bytes - tail)) return Frame::cut_warc;
        const std::string_view rest = window.ahead(tail + overlap_bytes).substr(0, tail + overlap_bytes);
        if (rest.size() < tail) {
            pass_to_record(window);
            return window.ahead().empty() ? Frame::cut_warc : Frame::wrong_warc_length;
        }
        const std::string_view after = ascii::trim_front(rest.substr(tail));
        if (!after.empty() && !after.starts_with("WARC/") && !std::string_view("WARC/").starts_with(after)) {
            pass_to_record(window);
            return Frame::wrong_warc_length;
        }
        window.advance(tail, 0);
        return is_document ? Frame::record : Frame::not_document;
    }

    static bool has_second_version_line(std::string_view text) {
        return text.substr(0, examined_bytes).find("\nWARC/") != ascii::npos;
    }

    static void pass_to_record(Window& window) {
        while (window.pass_line() && !is_version_line(window.ahead(version_line_bytes))) continue;
    }
};

}  // namespace

std::unique_ptr<Framer> warc_framer() {
    return std::make_unique<WarcFramer>();
}

void parse_warc(std::string_view record, MarkupStripper& stripper, Draft& draft) {
    const std::optional<WarcHeader> found = read_warc_header(record);
    if (!found) throw fault_of(Frame::bad_warc_header);
    const std::string_view header = found->text;
    std::string_view id_name = draft.options.id_field;
    if (id_name.empty()) id_name = header_value(header, "WARC-TREC-ID") ? "WARC-TREC-ID" : "WARC-Record-ID";
    draft.id = header_value(header, id_name);
    if (!draft.id)
        throw BadInput(reasons::bad_id,
                       fmt::format("the WARC record has no {} header; name another with --id-field", id_name));
    draft.id = draft.validate(*draft.id);
    if (draft.report != nullptr) *draft.report = {std::string(id_name), {"the page"}};

    const bool is_cut = header_value(header, "WARC-Truncated").has_value();
    const HttpMessage message = payload_message(header, record.substr(header.size()));
    const std::string_view content_type = content_type_of(message);
    const std::string_view body = decode_body(message, is_cut, draft);
    if (is_cut) add_tally(draft.tallies, tallies::cut_pages);
    if (payload_of(content_type) == Payload::plain_text) {
        draft.fields.push_back(ascii::trim(draft.validate(draft.convert(body, charset_in(content_type)))));
    } else {
        parse_page(ascii::trim_front(body), charset_in(content_type), stripper, draft);
    }
}

}  // namespace mpindex
