#include "cli/line_source.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/filesystem/operations.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "input/stream/read_text.hpp"
#include "mpindex/query.hpp"

namespace mpindex {
namespace {

void read_as_it_arrives(const fs::path& path, const std::function<void(std::string_view)>& take) {
    File file = File::open(path);
    std::array<char, 1 << 16> chunk;
    // File::read would wait for a full chunk, while a program at the other end waits for its answer.
    for (std::optional<std::size_t> bytes; (bytes = file.read_some(chunk)) != 0U;) {
        if (bytes) take({chunk.data(), *bytes});
    }
}

}  // namespace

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
    if (!is_blank() && rest.find_first_not_of(" \t") == std::string_view::npos) {
        throw QueryError(text, std::min(text.find('\t'), valid_utf8_bytes(text)),
                         "a line is qid<TAB>query, and no query follows this tab; add one, or remove the tab");
    }
    return std::string(rest);
}

std::string at_line(const fs::path& path, std::uint64_t line, std::string_view cause) {
    return fmt::format("{}, line {}: {}", path == "-" ? "standard input" : printable(path.string()), line, cause);
}

void for_each_line(const fs::path& path, const std::function<void(const NumberedLine&)>& visit) {
    constexpr std::size_t max_line_bytes = 16 * max_query_bytes;
    std::string line;
    std::uint64_t number = 1;
    const auto end_line = [&] {
        if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
            throw Error(at_line(path, number, "this is UTF-16; save the file as UTF-8"));
        }
        if (line.starts_with("\x1F\x8B")) throw Error(at_line(path, number, "this is gzip; pipe it through zcat"));
        visit({number++, std::string_view(line).substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0)});
        line.clear();
    };

    char previous = 0;
    const auto take = [&](std::string_view bytes) {
        for (const char byte : bytes) {
            if (byte != '\n' && byte != '\r') {
                line += byte;
            } else if (byte == '\r' || previous != '\r') {
                end_line();
            }
            previous = byte;
            if (line.size() > max_line_bytes) {
                throw Error(at_line(path, number,
                                    fmt::format("the line is longer than {}; put one query, id or path on each",
                                                human_bytes(max_line_bytes))));
            }
        }
    };

    if (boost::system::error_code unreadable; path != "-" && fs::is_regular_file(path, unreadable)) {
        take(read_text_file(path));
    } else {
        read_as_it_arrives(path, take);
    }
    if (!line.empty()) end_line();
}

std::vector<std::string> read_list(const fs::path& path) {
    std::vector<std::string> lines;
    for_each_line(path, [&](const NumberedLine& line) {
        if (!line.is_blank()) lines.emplace_back(line.text);
    });
    return lines;
}

void TermlessQueries::add(std::uint64_t line) {
    if (++count_ > max_notices) return;
    fmt::print(stderr, "mpindex: {}\n", at_line(path_, line, "the query has no terms to look for"));
}

void TermlessQueries::finish() const {
    if (count_ > max_notices) fmt::print(stderr, "mpindex: {} queries in all have no terms\n", with_commas(count_));
}

}  // namespace mpindex
