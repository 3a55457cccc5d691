#include "eval/text_table.hpp"

#include <fmt/core.h>

#include "eval/text_frames.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/read_text.hpp"
#include "input/stream/rows.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// A title has no more lines than this.
constexpr int max_title_lines = 8;

void normalize_line_ends(std::string& text) {
    if (text.find('\r') == ascii::npos) return;
    std::size_t size = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[size++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(size);
}

std::string_view take_cell(std::string_view& line, char separator) {
    if (separator != TextTable::blanks) return ascii::trim(ascii::take_until(line, separator));
    line = ascii::trim_front(line);
    const std::string_view cell(line.begin(), std::ranges::find_if(line, ascii::is_space));
    line.remove_prefix(cell.size());
    return cell;
}

bool is_quoted(std::string_view cell) {
    return cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
}

std::string_view without_quotes(std::string_view cell) {
    return is_quoted(cell) ? ascii::trim(cell.substr(1, cell.size() - 2)) : cell;
}

}  // namespace

TextTable::TextTable(const fs::path& path) : TextTable(path, read_text_file(path)) {}

TextTable::TextTable(const fs::path& path, std::string text, std::size_t lines_before)
    : name_(path == "-" ? "standard input" : path.string()), text_(std::move(text)), lines_before_(lines_before) {
    normalize_line_ends(text_);
    // DOS ended its files with this byte.
    if (text_.ends_with('\x1A')) text_.pop_back();
    rest_ = text_;
    if (const std::size_t zero = text_.find('\0'); zero != ascii::npos) {
        fail(&text_[zero], "this is not text; save the file as UTF-8");
    }
}

std::size_t TextTable::line_at(const char* at) const {
    const auto offset = static_cast<std::size_t>(at - text_.data());
    if (offset < counted_bytes_) counted_bytes_ = counted_lines_ = 0;
    counted_lines_ += static_cast<std::size_t>(std::count(text_.data() + counted_bytes_, at, '\n'));
    counted_bytes_ = offset;
    return lines_before_ + counted_lines_ + 1;
}

std::string TextTable::place(const char* at) const {
    return place_of_line(line_at(at));
}

std::string TextTable::place_of_line(std::size_t line) const {
    return fmt::format("{}: line {}", name_, line);
}

void TextTable::fail(const char* at, std::string_view cause) const {
    throw BadText(place(at), cause);
}

void TextTable::fail(std::string_view cause) const {
    throw BadText(name_, cause);
}

std::optional<std::string_view> TextTable::next_line() {
    while (!rest_.empty()) {
        // Files that were joined have a byte order mark at each seam.
        const std::string_view line = ascii::without_bom(ascii::take_until(rest_, '\n'));
        const bool comment = line.starts_with("# ") || line == "#";
        if (!comment && line.find_first_not_of(" \t\f\v,;\"") != ascii::npos) return line;
    }
    return std::nullopt;
}

std::optional<TextTable::Header> TextTable::take_header(const std::function<bool(const Header&)>& fits) {
    const std::string_view start = rest_;
    for (int title_lines = 0; title_lines <= max_title_lines; ++title_lines) {
        const auto line = next_line();
        if (!line) break;
        for (const char separator : {'\t', ',', ';', '|', blanks}) {
            Header header{separator, {}};
            for (std::string_view rest = *line; !ascii::trim(rest).empty();) {
                header.names.push_back(without_quotes(take_cell(rest, separator)));
            }
            // A row whose text mentions the names starts with a number, or has a tab after its id.
            const bool is_row = std::ranges::any_of(header.names.front(), ascii::is_digit) ||
                                (separator != '\t' && line->find('\t') != ascii::npos);
            if (!is_row && fits(header)) return header;
        }
    }
    rest_ = start;
    return std::nullopt;
}

void TextTable::split_quoted(std::string_view line, char separator, Cells& cells) {
    TextFrames rows({line.data(), text_.data() + text_.size()}, quoted_row_framer(separator));
    if (const Frame frame = rows.next(); frame != Frame::record && frame != Frame::filler) {
        fail(line.data(), "a quote is never closed");
    }
    rest_ = {rows.text().data() + rows.text().size(), text_.data() + text_.size()};
    try {
        split_row(rows.text(), separator, &unquoted_.emplace_back(), cells);
    } catch (const BadInput&) {
        fail(line.data(), "text follows the closing quote of a cell");
    }
    if (unquoted_.back().empty()) unquoted_.pop_back();
    std::ranges::transform(cells, cells.begin(), ascii::trim);
}

void TextTable::split(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    const bool csv = separator == ',' || separator == ';';
    if (csv && line.find('"') != ascii::npos) {
        split_quoted(line, separator, cells);
    } else {
        while (!ascii::trim_front(line).empty()) cells.push_back(take_cell(line, separator));
    }
    if (!csv && !cells.empty() && is_quoted(cells.front()))
        std::ranges::transform(cells, cells.begin(), without_quotes);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace mpindex
