#include "input/stream/rows.hpp"

#include <fmt/core.h>

#include "input/stream/ascii.hpp"
#include "input/stream/bad_input.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

bool is_blank(std::string_view row, char separator) {
    constexpr char dos_end_of_file = 0x1A;
    return std::all_of(row.begin(), row.end(),
                       [&](char c) { return ascii::is_space(c) || c == separator || c == dos_end_of_file; });
}

/// Whether the marked row holds only white space and separators.
[[gnu::flatten]] bool is_blank_row(const Window& window, char separator) {
    // Longer rows may not be held, and a row's fate must not depend on that.
    constexpr std::uint64_t longest_blank_row = 32 << 10;
    return window.marked_size() <= longest_blank_row && is_blank(ascii::without_bom(window.marked()), separator);
}

class LineFramer final : public Framer {
public:
    explicit LineFramer(char separator) : separator_(separator) {}

private:
    Frame next(Window& window, std::uint64_t end) override {
        if (window.offset() >= end || window.ahead().empty()) return Frame::end;
        window.pass_line();
        return is_blank_row(window, separator_) ? Frame::filler : Frame::record;
    }

    bool resume(Window& window, std::uint64_t /*begin*/, std::uint64_t end) override {
        return window.pass_line(end - 1);
    }

    char separator_;
};

/// A quote opens a cell only at its start, where spaces may come before it.
class QuotedRowFramer final : public Framer {
public:
    explicit QuotedRowFramer(char separator) : separator_(separator) {}

    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (window.ahead().empty()) return Frame::end;
        do {
            while (window.ahead().starts_with(' ')) window.advance(1, 0);
            if (window.ahead().starts_with('"') && !pass_quoted(window)) {
                const bool has_more_lines =
                    window.lines() + (window.previous() == window.newline() ? 0 : 1) > window.marked_line();
                return has_more_lines ? Frame::runaway_quote : Frame::unclosed_quote;
            }
        } while (pass_cell(window));
        return is_blank_row(window, separator_) ? Frame::filler : Frame::record;
    }

private:
    static bool pass_quoted(Window& window) {
        window.advance(1, 0);
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const std::size_t quote = rest.find('"');
            window.advance(quote == ascii::npos ? rest.size() : quote + 1);
            if (quote == ascii::npos) continue;
            if (!window.ahead().starts_with('"')) return true;
            window.advance(1, 0);
        }
        return false;
    }

    /// Returns whether another cell follows.
    bool pass_cell(Window& window) const {
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const std::size_t stop = find_any(rest, separator_, window.newline(), separator_);
            if (stop < rest.size()) {
                window.advance(stop + 1, rest[stop] == separator_ ? 0 : 1);
                return rest[stop] == separator_;
            }
            window.advance(stop, 0);
        }
        return false;
    }

    char separator_;
};

/// Removes a quoted cell, and the separator after it, from `rest`. Returns whether there was a separator.
bool take_quoted(std::string_view& rest, char separator, Bytes& unquoted, std::vector<std::string_view>& cells) {
    const std::size_t start = unquoted.size();
    do {
        rest.remove_prefix(1);
        const std::string_view part = ascii::take_until(rest, '"');
        const bool is_doubled = rest.starts_with('"');
        if (!is_doubled && unquoted.size() == start) {
            cells.push_back(part);
            break;
        }
        unquoted.append(part);
        if (is_doubled) {
            unquoted.push_back('"');
        } else {
            cells.push_back(unquoted.view().substr(start));
        }
    } while (rest.starts_with('"'));
    const bool has_more = rest.find(separator) != ascii::npos;
    if (!ascii::trim(ascii::take_until(rest, separator)).empty()) {
        // With a line end in the cell, the quote that seems to close it may well open a cell of a later row.
        const bool spans_lines = cells.back().find_first_of("\r\n") != ascii::npos;
        throw BadInput(spans_lines ? reasons::runaway_quote : reasons::malformed,
                       fmt::format("text follows the closing quote of cell {}; double the quotes "
                                   "inside a cell, or give --quotes no",
                                   cells.size()));
    }
    return has_more;
}

}  // namespace

std::unique_ptr<Framer> line_framer(char separator) {
    return std::make_unique<LineFramer>(separator);
}

std::unique_ptr<Framer> quoted_row_framer(char separator) {
    return std::make_unique<QuotedRowFramer>(separator);
}

[[gnu::flatten]] void split_row(std::string_view row, char separator, Bytes* unquoted,
                                std::vector<std::string_view>& cells, std::size_t most_cells) {
    cells.clear();
    if (row.ends_with('\n')) row.remove_suffix(1);
    while (row.ends_with('\r')) row.remove_suffix(1);
    if (unquoted != nullptr) unquoted->reserve(row.size());
    for (bool has_more = true; has_more && cells.size() <= most_cells;) {
        const std::size_t first = unquoted != nullptr ? row.find_first_not_of(' ') : ascii::npos;
        if (first != ascii::npos && row[first] == '"') {
            row.remove_prefix(first);
            has_more = take_quoted(row, separator, *unquoted, cells);
        } else {
            const std::size_t size = row.size();
            cells.push_back(ascii::take_until(row, separator));
            has_more = cells.back().size() < size;
        }
    }
}

}  // namespace mpindex
