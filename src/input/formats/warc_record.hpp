#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/formats/http.hpp"

// What the framer and the parser both need to know of one WARC record.
namespace mpindex {

inline constexpr std::size_t warc_header_limit = 256 << 10;
inline constexpr std::size_t warc_version_line_bytes = 12;

[[nodiscard]] bool is_warc_version_line(std::string_view text);

struct WarcHeader {
    std::string_view text;  ///< with its empty line
    std::uint64_t block_bytes = 0;

    /// Nothing unless `record` starts with a whole header.
    [[nodiscard]] static std::optional<WarcHeader> read(std::string_view record);

    /// Empty if the header is absent.
    [[nodiscard]] std::string_view value(std::string_view name) const { return header_value(text, name).value_or(""); }

    [[nodiscard]] bool is_continuation() const;

    /// Whether this is a segment of a record that a later one continues.
    [[nodiscard]] bool is_continued() const;
};

enum class PayloadKind : std::uint8_t { other, html, xml, plain_text };

/// What a record's block holds.
struct WarcPayload {
    HttpMessage message;  ///< the header that describes it, of HTTP or else of WARC, and its bytes
    std::string_view content_type;
    PayloadKind kind = PayloadKind::other;

    [[nodiscard]] static WarcPayload of(const WarcHeader& header, std::string_view block);
};

}  // namespace mpindex
