#include "input/formats/warc_record.hpp"

#include <charconv>

#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

PayloadKind payload_kind(std::string_view content_type) {
    const std::string_view type = ascii::trim(ascii::take_until(content_type, ';'));
    if (ascii::contains(type, "xhtml")) return PayloadKind::xml;
    if (type.empty() || ascii::contains(type, "html")) return PayloadKind::html;
    if (ascii::is_one_of(type, {"text/css", "text/javascript", "text/dns"})) return PayloadKind::other;
    if (ascii::contains(type, "xml") && !ascii::starts(type, "image/") && !ascii::contains(type, "vnd.")) {
        return PayloadKind::xml;
    }
    return ascii::starts(type, "text/") ? PayloadKind::plain_text : PayloadKind::other;
}

/// Crawlers keep their logs and settings, and copies of pages' text, as resources under addresses of their own.
bool is_crawler_note(std::string_view uri) {
    if (uri.starts_with('<')) uri.remove_prefix(1);
    return ascii::starts(uri, "metadata:") || ascii::starts(uri, "urn:x-wpull:") || ascii::starts(uri, "urn:text");
}

/// A later segment does not say what it holds.
bool looks_like_text(std::string_view block) {
    return block.find('\0') == ascii::npos;
}

}  // namespace

bool is_warc_version_line(std::string_view text) {
    if (!text.starts_with("WARC/")) return false;
    const std::string_view number = text.substr(5, warc_version_line_bytes - 5);
    const std::size_t end = number.find_first_not_of("0123456789.");
    return end >= 3 && end != ascii::npos && ascii::is_space(number[end]);
}

/// ClueWeb09 has empty lines inside headers, so a header ends at the first one after its Content-Length.
std::optional<WarcHeader> WarcHeader::read(std::string_view record) {
    std::string_view rest = record.substr(0, warc_header_limit);
    if (!is_warc_version_line(rest)) return std::nullopt;
    ascii::take_until(rest, '\n');
    std::optional<std::uint64_t> length;
    while (rest.find('\n') != ascii::npos && !is_warc_version_line(rest)) {
        std::string_view line = ascii::take_until(rest, '\n');
        if (length && (line.empty() || line == "\r")) return WarcHeader{{record.data(), rest.data()}, *length};
        if (length || !ascii::starts(line, "content-length:")) continue;
        line = ascii::trim(line.substr(line.find(':') + 1));
        if (std::from_chars(line.data(), line.data() + line.size(), length.emplace()).ec != std::errc()) break;
    }
    return std::nullopt;
}

bool WarcHeader::is_continuation() const {
    return ascii::same(value("WARC-Type"), "continuation");
}

bool WarcHeader::is_continued() const {
    return header_value(text, "WARC-Segment-Number") && !header_value(text, "WARC-Segment-Total-Length");
}

WarcPayload WarcPayload::of(const WarcHeader& header, std::string_view block) {
    const std::string_view type = header.value("WARC-Type");
    WarcPayload payload{{header.text, block}};
    if (ascii::same(type, "continuation") && looks_like_text(block)) payload.kind = PayloadKind::plain_text;
    if (!ascii::is_one_of(type, {"response", "conversion", "resource"})) return payload;
    if (ascii::same(type, "resource") && is_crawler_note(header.value("WARC-Target-URI"))) return payload;

    const std::string_view start = ascii::trim_front(block);
    if (start.starts_with("HTTP/") &&
        (ascii::same(type, "response") || ascii::starts(header.value("Content-Type"), "application/http"))) {
        payload.message = split_response(start);
    }
    payload.content_type = header_value(payload.message.header, "Content-Type").value_or("");
    if (ascii::starts(payload.content_type, "application/http")) payload.content_type = {};
    payload.kind = payload_kind(payload.content_type);
    return payload;
}

}  // namespace mpindex
