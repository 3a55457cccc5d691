#include "mpindex/printed_id.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace mpindex {

std::string exact_id(const Index& index, std::string_view printed) {
    std::string raw = unescaped(printed);
    if (raw == printed || !index.find(raw)) return std::string(printed);
    if (!index.find(printed)) return raw;
    throw AmbiguousId(
        fmt::format("'{}' is one document's id as it stands and another's with its escapes read; write \\x5c for a "
                    "backslash that is part of the id, or give the control character itself",
                    printable(printed)));
}

}  // namespace mpindex
