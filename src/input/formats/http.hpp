#pragma once

#include <optional>
#include <string_view>

#include "input/formats/draft.hpp"

// The messages that WARC records hold, whose own headers have the same form.
namespace mpindex {

struct HttpMessage {
    std::string_view header;
    std::string_view body;
};

/// Cuts at the first empty line. Lines may end in CRLF or LF.
[[nodiscard]] HttpMessage split_message(std::string_view text);

/// The same for a response, past any that only lead up to it, such as 100 Continue.
[[nodiscard]] HttpMessage split_response(std::string_view text);

/// The trimmed value of the first header with this name, in any case, along with the lines that continue it.
[[nodiscard]] std::optional<std::string_view> header_value(std::string_view header, std::string_view name);

/// The body without chunking and compression. Crawlers often undo these but keep the header, so a label that does not
/// fit the bytes is ignored. A damaged body throws BadInput, unless `is_cut` says that the crawler cut it short.
[[nodiscard]] std::string_view decode_body(const HttpMessage& response, bool is_cut, Draft& draft);

}  // namespace mpindex
