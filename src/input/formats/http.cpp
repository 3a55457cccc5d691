#include "input/formats/http.hpp"

#include <fmt/core.h>

#include <charconv>

#include "input/formats/faults.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/decompress.hpp"

namespace mpindex {
namespace {

/// Removes the line that gives a chunk's size from `body`, if it starts with one.
std::optional<std::size_t> take_chunk_size(std::string_view& body) {
    std::string_view rest = body;
    std::string_view line = ascii::take_until(rest, '\n');
    line = ascii::trim(line.substr(0, line.find(';')));
    std::size_t size = 0;
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), size, 16);
    if (error != std::errc() || end != line.data() + line.size()) return std::nullopt;
    body = rest;
    return size;
}

std::string_view without_line_end(std::string_view text) {
    if (text.starts_with('\r')) text.remove_prefix(1);
    return text.substr(text.starts_with('\n') ? 1 : 0);
}

/// Text may start with a line that reads as a size, such as a year. Chunks show by a second size in the right place,
/// or, where the body breaks off before that, by `is_cut` or by compressed bytes after the first.
bool has_chunks(std::string_view body, bool is_cut, bool is_compressed) {
    const std::optional<std::size_t> size = take_chunk_size(body);
    if (!size) return false;
    if (*size == 0) return ascii::trim(body).empty();
    if (ascii::trim_front(body.substr(std::min(*size, body.size()))).empty()) return is_cut || is_compressed;
    std::string_view rest = without_line_end(body.substr(*size));
    return *size + rest.size() < body.size() && take_chunk_size(rest);
}

/// Whatever follows the last good chunk is kept as it is, but for the header lines that may end a chunked body.
std::string_view join_chunks(std::string_view body, Bytes& joined) {
    while (const std::optional<std::size_t> size = take_chunk_size(body)) {
        if (*size == 0) {
            while (ascii::contains(body.substr(0, body.find('\n')), ":")) ascii::take_until(body, '\n');
            body = ascii::trim(body).empty() ? "" : body;
            break;
        }
        const std::string_view chunk = body.substr(0, *size);
        joined.append(chunk);
        body = without_line_end(body.substr(chunk.size()));
    }
    joined.append(body);
    return joined.view();
}

/// Removes the last coding from a list of them, which is the first to be undone.
std::string_view take_last_coding(std::string_view& list) {
    const std::size_t comma = list.rfind(',');
    const std::string_view last = ascii::trim(list.substr(comma + 1));
    list = list.substr(0, comma == ascii::npos ? 0 : comma);
    return last;
}

Compression compression_labelled(std::string_view label, std::string_view body) {
    const Compression found = compression_of(body);
    if (found != Compression::none || body.empty()) return found;
    if (ascii::same(label, "br")) return Compression::brotli;
    if (!ascii::same(label, "deflate") || body.size() < 2) return Compression::none;
    const unsigned start = static_cast<std::uint8_t>(body[0]) << 8U | static_cast<std::uint8_t>(body[1]);
    return (start & 0x0F00) == 0x0800 && start % 31 == 0 ? Compression::zlib : Compression::deflate;
}

/// What lies beyond `hold_bytes` is only counted.
void read_body(ByteSource& source, std::uint64_t hold_bytes, Bytes& out) {
    constexpr std::size_t step = 64 << 10;
    while (const std::size_t size = source.read({out.room(step), step})) {
        if (source.position() > max_record_bytes) throw fault_of(Frame::too_large);
        if (source.position() <= hold_bytes) out.resize(out.size() + size);
    }
}

/// Returns false if the body was not compressed after all.
bool decompress_body(std::string_view body, Compression compression, bool is_cut, Draft& draft, Bytes& decoded) {
    SourcePtr packed = memory_source(body);
    const ByteSource& read_so_far = *packed;
    const SourcePtr source = decompress(std::move(packed), compression, {draft.memory_limit, std::string(draft.path)},
                                        ForeignBytes::stay_unread);
    const std::uint64_t hold_bytes = largest_record(draft.memory_limit);
    // Without a magic number, the start of a text may happen to be a whole stream, or the start of one.
    const bool has_magic =
        compression != Compression::brotli && compression != Compression::deflate && compression != Compression::zlib;
    try {
        read_body(*source, hold_bytes, decoded);
        if (!ascii::trim(body.substr(read_so_far.position())).empty()) {
            if (!has_magic && is_valid_utf8(body)) return false;
            add_tally(draft.tallies, "pages with bytes after their compressed body, which were left out");
        }
    } catch (const BadInput& bad) {
        if (bad.reason().name != reasons::damaged.name) throw;
        if (!has_magic && (is_valid_utf8(body) || ascii::trim_front(body).starts_with('<'))) return false;
        if (!is_cut) throw BadInput(reasons::malformed, std::string("in the HTTP body, ") + bad.what());
    }
    if (source->position() > hold_bytes) throw_record_needs_memory(draft.path, source->position());
    return true;
}

bool leads_up_to_response(std::string_view header) {
    std::string_view status = ascii::take_until(header, '\n');
    ascii::take_until(status, ' ');
    return ascii::trim_front(status).starts_with('1') || ascii::contains(status, " connection established");
}

}  // namespace

HttpMessage split_message(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = ascii::take_until(rest, '\n');
        if (line.empty() || line == "\r")
            return {text.substr(0, static_cast<std::size_t>(line.data() - text.data())), rest};
    }
    return {text, {}};
}

HttpMessage split_response(std::string_view text) {
    HttpMessage message = split_message(text);
    while (leads_up_to_response(message.header) && ascii::trim_front(message.body).starts_with("HTTP/")) {
        message = split_message(ascii::trim_front(message.body));
    }
    return message;
}

std::optional<std::string_view> header_value(std::string_view header, std::string_view name) {
    while (!header.empty()) {
        const std::string_view line = ascii::take_until(header, '\n');
        if (line.size() <= name.size() || line[name.size()] != ':' || !ascii::starts(line, name)) continue;
        while (header.starts_with(' ') || header.starts_with('\t')) ascii::take_until(header, '\n');
        return ascii::trim({line.data() + name.size() + 1, header.data()});
    }
    return std::nullopt;
}

std::string_view decode_body(const HttpMessage& response, bool is_cut, Draft& draft) {
    std::string_view body = response.body;
    std::string_view codings = header_value(response.header, "Content-Encoding").value_or("");
    std::string_view coding = take_last_coding(codings);
    if (ascii::contains(header_value(response.header, "Transfer-Encoding").value_or(""), "chunked")) {
        const bool is_compressed = compression_of(body.substr(body.find('\n') + 1)) != Compression::none;
        if (has_chunks(body, is_cut, is_compressed)) body = join_chunks(body, draft.scratch());
    }
    Bytes* held = nullptr;
    for (unsigned depth = 0;; ++depth, coding = take_last_coding(codings)) {
        const Compression compression = compression_labelled(coding, body);
        if (compression == Compression::none) return body;
        if (depth == max_container_depth) {
            throw BadInput(reasons::too_deep, fmt::format("the HTTP body is compressed more than {} times", depth));
        }
        Bytes& decoded = draft.scratch();
        if (!decompress_body(body, compression, is_cut, draft, decoded)) return body;
        if (held != nullptr) *held = Bytes();
        held = &decoded;
        body = decoded.view();
    }
}

}  // namespace mpindex
