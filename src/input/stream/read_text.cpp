#include "input/stream/read_text.hpp"

#include <fmt/core.h>

#include "input/stream/ascii.hpp"
#include "input/stream/bad_input.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/pipe.hpp"

namespace mpindex {

std::string read_text_file(const fs::path& path) {
    try {
        unsigned depth = 0;
        SourcePtr source = decompress_fully(open_pipe(path.string()), {}, depth);
        narrow_to_utf8(source, "");
        std::string text;
        for (std::string_view part; !(part = source->peek(1)).empty(); source->consume(part.size())) text += part;
        if (text.starts_with(ascii::byte_order_mark)) text.erase(0, ascii::byte_order_mark.size());
        return text;
    } catch (const BadInput& bad) {
        throw Error(fmt::format("{}: {}", path.string(), bad.what()));
    }
}

}  // namespace mpindex
