#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Makes the files that the tests read. Archives and compression come from libarchive's writer.
namespace mpindex::test {

using Members = std::vector<std::pair<std::string, std::string>>;

/// `filter` is gzip, zstd, xz, bzip2 or compress.
[[nodiscard]] std::string compressed(std::string_view bytes, const char* filter);

/// `format` is a name that libarchive knows, such as ustar, pax, gnutar or zip.
[[nodiscard]] std::string archived(const Members& members, const char* format, const char* options = "");

[[nodiscard]] std::string json_line(std::string_view id, std::string_view contents);

/// `headers` are whole lines.
[[nodiscard]] std::string warc_record(std::string_view type, std::string_view id, std::string_view block,
                                      std::string_view headers = "");
[[nodiscard]] std::string warc_response(std::string_view id, std::string_view http_headers, std::string_view body);

}  // namespace mpindex::test
