#include "eval/line_reader.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/filesystem/operations.hpp>

#include "base/text.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/read_text.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/query.hpp"

namespace mpindex {

LineReader::LineReader(const std::string& path) : path_(path) {
    if (boost::system::error_code unreadable; path != "-" && fs::is_regular_file(path, unreadable)) {
        text_ = read_text_file(path);
        ended_ = true;
    } else {
        pipe_ = File::open(path);
    }
}

void LineReader::check_length(std::size_t bytes) const {
    constexpr std::size_t max_line_bytes = 16 * max_query_bytes;
    if (bytes <= max_line_bytes) return;
    throw Error(at_line(
        path_, number_,
        fmt::format("the line is longer than {}; put one query, id or path on each", human_bytes(max_line_bytes))));
}

void LineReader::wait_for_line(File& pipe) {
    std::array<char, 1 << 16> chunk;
    // File::read would wait for a full chunk, while a program at the other end waits for its answer.
    while (!ended_) {
        const std::optional<std::size_t> bytes = pipe.read_some(chunk);
        ended_ = bytes == 0U;
        const std::string_view part(chunk.data(), bytes.value_or(0));
        text_ += part;
        if (part.find('\n') != ascii::npos) return;
        check_length(text_.size());
    }
}

std::vector<NumberedLine> LineReader::next() {
    text_.erase(0, taken_);
    if (pipe_) wait_for_line(*pipe_);
    taken_ = ended_ ? text_.size() : text_.rfind('\n') + 1;
    std::string_view rest(text_.data(), taken_);

    // Some editors add one LF to the end of a file whose lines end in CR.
    const std::size_t first_feed = rest.find('\n');
    const bool is_one_line = ended_ && number_ == 1 && (first_feed == ascii::npos || first_feed + 1 == rest.size());
    const char line_end = is_one_line && rest.find('\r') != ascii::npos ? '\r' : '\n';
    if (line_end == '\r') rest = rest.substr(0, first_feed);

    std::vector<NumberedLine> lines;
    for (; !rest.empty(); ++number_) {
        std::string_view line = ascii::take_until(rest, line_end);
        while (line.ends_with('\r')) line.remove_suffix(1);
        check_length(line.size());
        if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
            throw Error(at_line(path_, number_, "this is UTF-16; save the file as UTF-8"));
        }
        if (line.starts_with("\x1F\x8B")) throw Error(at_line(path_, number_, "this is gzip; pipe it through zcat"));
        lines.push_back({number_, ascii::without_bom(line)});
    }
    return lines;
}

std::string at_line(const std::string& path, std::uint64_t line, std::string_view cause) {
    return fmt::format("{}, line {}: {}", path == "-" ? "standard input" : printable(path), line, cause);
}

std::string read_text(const std::string& path) {
    return read_text_file(path);
}

void for_each_line(const std::string& path, const std::function<void(std::string_view)>& visit) {
    LineReader reader(path);
    for (std::vector<NumberedLine> lines; !(lines = reader.next()).empty();) {
        for (const NumberedLine& line : lines) visit(line.text);
    }
}

std::vector<std::string> read_list(const std::string& path) {
    std::vector<std::string> lines;
    for_each_line(path, [&](std::string_view line) {
        if (!NumberedLine{0, line}.is_blank()) lines.emplace_back(line);
    });
    return lines;
}

}  // namespace mpindex
