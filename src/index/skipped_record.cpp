#include "index/skipped_record.hpp"

#include <fmt/core.h>

namespace mpindex {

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
    std::uint64_t visited = 0;
    for (std::uint64_t offset = 0; offset < first_segment.size(Section::skipped);) {
        const auto bytes = load<std::uint32_t>(first_segment.read(Section::skipped, offset, sizeof(std::uint32_t)));
        offset += sizeof bytes;
        visit(parse_skipped(first_segment.read(Section::skipped, offset, bytes)));
        offset += bytes;
        if (++visited % 16384 == 0) first_segment.release_pages();
    }
}

std::string place_text(std::uint64_t record, std::uint64_t line) {
    if (line > 0) return fmt::format("line {}", line);
    return record > 0 ? fmt::format("record {}", record) : "whole file";
}

}  // namespace mpindex
