#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "codec/varint.hpp"
#include "index/segment_file.hpp"

namespace mpindex {

/// A record or file that gave no document. A slice lists them, in input order, in its first segment.
struct SkippedRecord {
    std::uint32_t next_document = 0;  ///< the slice's first document after it
    std::uint64_t record = 0;         ///< 0 for a file as a whole
    std::uint64_t line = 0;           ///< 0 if unknown
    std::string_view source;
    std::string_view reason;
    std::string_view cause;
};

inline constexpr std::string_view duplicate_reason = "duplicate id";

/// The cause of a skip for that reason.
[[nodiscard]] std::string duplicate_cause(std::string_view id);

/// The id that a skip names, which only that of a duplicate does.
[[nodiscard]] std::optional<std::string_view> id_named_by(const SkippedRecord& skipped);

/// The same skip, once the document with that id is deleted.
[[nodiscard]] SkippedRecord without_id(SkippedRecord skipped);

/// Appends the record's encoding, preceded by its size in four bytes.
void append_skipped(Bytes& out, const SkippedRecord& skipped);

/// Decodes what follows that size.
[[nodiscard]] SkippedRecord parse_skipped(const char* in);

void for_each_skipped(const SegmentFile& first_segment, const std::function<void(const SkippedRecord&)>& visit);

/// "line 3", "record 3" or "whole file".
[[nodiscard]] std::string place_text(std::uint64_t record, std::uint64_t line);

}  // namespace mpindex
