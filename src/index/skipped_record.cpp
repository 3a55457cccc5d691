#include "index/skipped_record.hpp"

#include <fmt/core.h>

namespace mpindex {
namespace {

constexpr std::string_view before_id = "another record has the id \"";

}  // namespace

std::string duplicate_cause(std::string_view id) {
    return fmt::format("{}{}\"", before_id, id);
}

std::optional<std::string_view> id_named_by(const SkippedRecord& skipped) {
    if (skipped.reason != duplicate_reason || !skipped.cause.starts_with(before_id)) return std::nullopt;
    return skipped.cause.substr(before_id.size(), skipped.cause.size() - before_id.size() - 1);
}

SkippedRecord without_id(SkippedRecord skipped) {
    // A file that is one document has its source for an id.
    if (id_named_by(skipped) == skipped.source) skipped.source = {};
    skipped.cause = "another record had its id, and has been deleted";
    return skipped;
}

void append_skipped(Bytes& out, const SkippedRecord& skipped) {
    const std::size_t start = out.size();
    out.append(bytes_of(std::uint32_t{}));
    for (const std::uint64_t number : {std::uint64_t{skipped.next_document}, skipped.record, skipped.line}) {
        append_varint(out, number);
    }
    for (const std::string_view text : {skipped.source, skipped.reason, skipped.cause}) append_string(out, text);
    store(&out[start], static_cast<std::uint32_t>(out.size() - start - sizeof(std::uint32_t)));
}

SkippedRecord parse_skipped(const char* in) {
    return {get_varint32(in), get_varint(in), get_varint(in), get_string(in), get_string(in), get_string(in)};
}

void for_each_skipped(const SegmentFile& first_segment, const std::function<void(const SkippedRecord&)>& visit) {
    constexpr std::uint64_t bytes_between_releases = 1 << 20;
    std::uint64_t released = 0;
    for (std::uint64_t offset = 0; offset < first_segment.size(Section::skipped);) {
        const auto bytes = load<std::uint32_t>(first_segment.read(Section::skipped, offset, sizeof(std::uint32_t)));
        offset += sizeof bytes;
        visit(parse_skipped(first_segment.read(Section::skipped, offset, bytes)));
        offset += bytes;
        if (offset - released < bytes_between_releases) continue;
        first_segment.release_pages();
        released = offset;
    }
}

std::string place_text(std::uint64_t record, std::uint64_t line) {
    if (line > 0) return fmt::format("line {}", line);
    return record > 0 ? fmt::format("record {}", record) : "whole file";
}

}  // namespace mpindex
