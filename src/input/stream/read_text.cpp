#include "input/stream/read_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/stream/ascii.hpp"
#include "input/stream/bad_input.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/pipe.hpp"

namespace mpindex {

TextReader::TextReader(const fs::path& path) : path_(path.string()) {}

std::string TextReader::read(std::size_t bytes) {
    try {
        if (!source_) {
            unsigned depth = 0;
            source_ = decompress_fully(open_pipe(path_), {}, depth);
            narrow_to_utf8(source_, "");
            if (source_->peek(ascii::byte_order_mark.size()).starts_with(ascii::byte_order_mark))
                source_->consume(ascii::byte_order_mark.size());
        }
        std::string text;
        for (std::string_view part; !(part = source_->peek(1)).empty();) {
            const std::size_t line_end = part.find('\n', bytes - std::min(bytes, text.size()));
            if (line_end != ascii::npos) part = part.substr(0, line_end + 1);
            text += part;
            source_->consume(part.size());
            if (line_end != ascii::npos) break;
        }
        return text;
    } catch (const BadInput& bad) {
        throw Error(fmt::format("{}: {}", path_, bad.what()));
    }
}

std::string read_text_file(const fs::path& path) {
    return TextReader(path).read();
}

}  // namespace mpindex
