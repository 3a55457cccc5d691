#include "cli/line_source.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/text.hpp"
#include "mpindex/query.hpp"
#include "search/utf8.hpp"

namespace mpindex {

std::string NumberedLine::query_id() const {
    const std::size_t tab = text.find('\t');
    return tab == std::string_view::npos || tab == 0 ? std::to_string(number) : std::string(text.substr(0, tab));
}

std::string NumberedLine::query() const {
    const std::string_view rest = text.substr(text.find('\t') + 1);
    const std::size_t tab = rest.find('\t');
    if (rest.find_first_not_of(" \t", tab) != std::string_view::npos) {
        throw QueryError(rest, std::min(tab, valid_utf8_bytes(rest)), "a line is qid<TAB>query, with no third column");
    }
    return std::string(rest);
}

std::string at_line(const fs::path& path, std::uint64_t line, std::string_view cause) {
    return fmt::format("{}, line {}: {}", path == "-" ? "standard input" : printable(path.string()), line, cause);
}

void for_each_line(const fs::path& path, const std::function<void(const NumberedLine&)>& visit) {
    constexpr std::size_t max_line_bytes = 16 * max_query_bytes;
    const File file = File::open(path);
    std::string line;
    std::uint64_t number = 1;
    const auto end_line = [&] {
        if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
            throw Error(at_line(path, number, "this is UTF-16; save the file as UTF-8"));
        }
        visit({number++, std::string_view(line).substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0)});
        line.clear();
    };

    std::array<char, 1 << 16> chunk;
    for (char previous = 0;;) {
        // File::read would wait for a full chunk, while a program at the other end waits for its answer.
        const ssize_t bytes = ::read(file.descriptor(), chunk.data(), chunk.size());
        if (bytes < 0 && errno == EINTR) continue;
        if (bytes < 0) throw_io_error("read", path);
        if (bytes == 0) break;
        for (const char byte : std::span(chunk).first(static_cast<std::size_t>(bytes))) {
            if (byte != '\n' && byte != '\r') {
                line += byte;
            } else if (byte == '\r' || previous != '\r') {
                end_line();
            }
            previous = byte;
        }
        if (line.size() > max_line_bytes) {
            throw Error(at_line(path, number, fmt::format("the line is longer than {}", human_bytes(max_line_bytes))));
        }
    }
    if (!line.empty()) end_line();
}

}  // namespace mpindex
