#include "input/formats/http.hpp"

#include <charconv>

#include "input/formats/framer.hpp"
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

/// Whatever follows the last good chunk is kept as it is.
std::string_view join_chunks(std::string_view body, Bytes& joined) {
    while (const std::optional<std::size_t> size = take_chunk_size(body)) {
        if (*size == 0) return joined.view();
        const std::string_view chunk = body.substr(0, *size);
        joined.append(chunk);
        body.remove_prefix(chunk.size());
        if (body.starts_with('\r')) body.remove_prefix(1);
        if (body.starts_with('\n')) body.remove_prefix(1);
    }
    joined.append(body);
    return joined.view();
}

Compression compression_labelled(std::string_view label, std::string_view body) {
    const Compression found = compression_of(body);
    if (found != Compression::none && !label.empty()) return found;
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

}  // namespace

HttpMessage split_message(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = ascii::take_until(rest, '\n');
        if (line.empty() || line == "\r")
            return {text.substr(0, static_cast<std::size_t>(line.data() - text.data())), rest};
    }
    return {text, {}};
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
    if (ascii::contains(header_value(response.header, "Transfer-Encoding").value_or(""), "chunked")) {
        body = join_chunks(body, draft.scratch());
    }
    const Compression compression =
        compression_labelled(header_value(response.header, "Content-Encoding").value_or(""), body);
    if (compression == Compression::none || body.empty()) return body;

    const SourcePtr source =
        decompress(memory_source(body), compression, {draft.memory_limit, std::string(draft.path)});
    const std::uint64_t hold_bytes = largest_record(draft.memory_limit);
    Bytes& decoded = draft.scratch();
    try {
        read_body(*source, hold_bytes, decoded);
    } catch (const BadInput& bad) {
        if (bad.reason().name != reasons::damaged.name) throw;
        const bool has_no_magic = compression == Compression::brotli || compression == Compression::deflate;
        if (has_no_magic && is_valid_utf8(body)) return body;
        if (!is_cut) throw BadInput(reasons::malformed, std::string("in the HTTP body, ") + bad.what());
    }
    if (source->position() > hold_bytes) throw_record_needs_memory(draft.path, source->position());
    return decoded.view();
}

}  // namespace mpindex
