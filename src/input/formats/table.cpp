#include "input/formats/table.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "input/field_names.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

using Cells = std::vector<std::string_view>;

bool is_blank(std::string_view row, char separator) {
    constexpr char dos_end_of_file = 0x1A;
    return std::all_of(row.begin(), row.end(),
                       [&](char c) { return ascii::is_space(c) || c == separator || c == dos_end_of_file; });
}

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
bool take_quoted(std::string_view& rest, char separator, Bytes& unquoted, Cells& cells) {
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

/// Cells that hold doubled quotes are copied to `unquoted`, which is given only if the table has quotes.
[[gnu::flatten]] void split_row(std::string_view row, char separator, Bytes* unquoted, Cells& cells) {
    cells.clear();
    if (row.ends_with('\n')) row.remove_suffix(1);
    while (row.ends_with('\r')) row.remove_suffix(1);
    if (unquoted != nullptr) unquoted->reserve(row.size());
    for (bool has_more = true; has_more;) {
        if (cells.size() >= max_fields) check_field_count(cells.size() + 1);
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

struct SampleRow {
    std::vector<std::string> cells;
    std::size_t end = 0;

    [[nodiscard]] std::ptrdiff_t filled() const {
        return std::count_if(cells.begin(), cells.end(), [](const std::string& cell) { return !cell.empty(); });
    }
};

/// The first rows that are not blank, as they would be with this separator.
std::vector<SampleRow> sample_rows(std::string_view head, Dialect dialect, char separator) {
    constexpr std::size_t most_rows = 12;
    dialect.separator = separator;
    const std::unique_ptr<Framer> framer = make_framer(dialect);
    Bytes bytes;
    Window window(memory_source(head), {.newline = dialect.newline, .read_bytes = 16 << 10});
    window.attach(bytes);
    std::vector<SampleRow> rows;
    Cells cells;
    for (Frame frame; rows.size() < most_rows && (frame = framer->next(window, UINT64_MAX)) != Frame::end;
         window.mark()) {
        if (frame != Frame::record) continue;
        SampleRow& row = rows.emplace_back(SampleRow{{}, window.offset()});
        try {
            Bytes unquoted;
            split_row(window.marked(), separator, dialect.framing == Framing::quoted_rows ? &unquoted : nullptr, cells);
            for (std::string_view cell : cells) row.cells.emplace_back(ascii::trim(cell));
        } catch (const BadInput&) {
            row.cells.clear();  // evidence against this separator
        }
    }
    return rows;
}

std::string_view without_quotes(std::string_view name) {
    return name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

bool is_header(const SampleRow& row, const InputOptions& options) {
    const auto is_number = [](std::string_view cell) {
        return !cell.empty() && std::all_of(cell.begin(), cell.end(), ascii::is_digit);
    };
    const auto known = std::count_if(row.cells.begin(), row.cells.end(), [&](const std::string& cell) {
        const std::string_view name = without_quotes(cell);
        return !is_number(name) && (is_id_name(name, options) || is_text_name(name, options) || is_id_name(name, {}) ||
                                    is_text_name(name, {}));
    });
    // The row `1<TAB>text` is a document.
    return known > 1 || (known == 1 && !is_number(row.cells[0]));
}

/// The position of the header, below any titles, which fill one cell each; or the number of rows.
std::size_t find_header(const std::vector<SampleRow>& rows, const InputOptions& options) {
    if (options.header == false) return rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].filled() <= 1) continue;
        if (is_header(rows[i], options)) return i;
        if (options.header == true) return i;
        // A title may hold the separator too, but is narrower than the table.
        if (rows[i].cells.size() >= rows.back().cells.size()) break;
    }
    return !rows.empty() && (options.header == true || is_header(rows[0], options)) ? 0 : rows.size();
}

/// How well a separator fits: first by giving a header, then by the rows that it cuts into the same number of cells.
std::size_t fit_of(const std::vector<SampleRow>& rows, const InputOptions& options) {
    constexpr std::size_t header_weight = 100;
    const std::size_t header = find_header(rows, options);
    const std::size_t width = rows.empty() ? 0 : rows[header < rows.size() ? header : 0].cells.size();
    if (width < 2) return 0;
    return (header < rows.size() && is_header(rows[header], options) ? header_weight : 0) +
           std::count_if(rows.begin(), rows.end(), [&](const SampleRow& row) { return row.cells.size() == width; });
}

/// R and spreadsheets can quote every cell of a TSV file, ids and column names too.
bool quotes_first_column(const std::vector<SampleRow>& rows) {
    const auto is_quoted = [](const std::string& cell) { return without_quotes(cell).size() < cell.size(); };
    const auto starts_quoted = [&](const SampleRow& row) { return row.cells.size() > 1 && is_quoted(row.cells[0]); };
    if (rows.empty() || !starts_quoted(rows[0])) return false;
    const bool has_quoted_header =
        is_header(rows[0], {}) && std::all_of(rows[0].cells.begin(), rows[0].cells.end(), is_quoted);
    return has_quoted_header || std::all_of(rows.begin(), rows.end(), starts_quoted);
}

/// Without a header, a title is a first row of several words in one cell, above rows whose ids are single words.
bool starts_with_title(const std::vector<SampleRow>& rows) {
    const auto has_words = [](const SampleRow& row) {
        return !row.cells.empty() && row.cells[0].find(' ') != ascii::npos;
    };
    return rows.size() > 2 && rows[0].filled() == 1 && rows[0].cells.size() > 1 && has_words(rows[0]) &&
           std::none_of(rows.begin() + 1, rows.end(), has_words);
}

/// As in `text<TAB>id`: only single words stand after column 1, which in most rows is longer, and has several words or
/// is of a script that needs no spaces.
bool starts_with_text(const std::vector<SampleRow>& rows) {
    std::size_t text_rows = 0;
    for (const SampleRow& row : rows) {
        if (row.cells.size() < 2) return false;
        const std::string& first = row.cells[0];
        bool is_text = row.filled() > 1 && (first.find(' ') != ascii::npos || !is_ascii(first));
        for (const std::string& cell : std::span(row.cells).subspan(1)) {
            if (cell.find(' ') != ascii::npos) return false;
            is_text &= cell.size() < first.size() && is_ascii(cell);
        }
        text_rows += is_text ? 1 : 0;
    }
    return text_rows > 1 && 2 * text_rows > rows.size();
}

std::string separator_name(char separator) {
    return separator == '\t' ? "a tab" : fmt::format("'{}'", separator);
}

[[noreturn]] void throw_missing_cell(std::size_t cells, char separator) {
    throw BadInput(reasons::no_text,
                   cells == 1
                       ? fmt::format("the row has only one column; expected an id, {} and text (for plain lines, "
                                     "give --format lines)",
                                     separator_name(separator))
                       : fmt::format("the row has only {} columns, and lacks its id or its text", cells));
}

bool repeats_header(const Cells& cells, const std::vector<std::string>& header) {
    return header.size() > 1 && std::equal(cells.begin(), cells.end(), header.begin(), header.end());
}

}  // namespace

void detect_table(std::string_view head, const InputOptions& options, Dialect& dialect) {
    const bool is_csv = dialect.format == Format::csv;
    dialect.framing = options.quotes.value_or(is_csv) ? Framing::quoted_rows : Framing::lines;
    dialect.separator = is_csv ? ',' : '\t';
    std::vector<SampleRow> rows = sample_rows(head, dialect, dialect.separator);
    if (!is_csv && !options.quotes && quotes_first_column(rows)) {
        dialect.framing = Framing::quoted_rows;
        rows = sample_rows(head, dialect, dialect.separator);
    }
    if (is_csv || head.find('\t') == ascii::npos) {
        // Of separators that fit equally well, the first in the row is the one that ends the id.
        const auto id_size = [](const std::vector<SampleRow>& all) {
            return all[0].cells.empty() ? SIZE_MAX : all[0].cells[0].size();
        };
        for (const char separator : {',', ';', '|', '\t'}) {
            std::vector<SampleRow> other = sample_rows(head, dialect, separator);
            const std::size_t fit = fit_of(other, options);
            const bool is_plausible = is_csv || find_header(other, options) < other.size();
            if (fit == 0 || fit < fit_of(rows, options) || !is_plausible) continue;
            if (fit == fit_of(rows, options) && id_size(other) >= id_size(rows)) continue;
            rows = std::move(other);
            dialect.separator = separator;
        }
    }
    if (rows.empty()) return;
    const std::size_t header = find_header(rows, options);
    if (header == rows.size()) {
        dialect.columns = choose_numbered_columns(options);
        if (options.id_field.empty() && options.text_fields.empty() && starts_with_text(rows)) {
            throw BadInput(reasons::wrong_format,
                           "there is no header, and column 1 looks like text and not like an id; give the id's column, "
                           "as in --id-field 2, or add a header that calls column 1 'text'");
        }
        if (!options.header && starts_with_title(rows)) {
            dialect.preamble_bytes += static_cast<std::uint32_t>(rows[0].end);
            dialect.title_lines = 1;
        }
        return;
    }
    if (rows[header].end + dialect.preamble_bytes >= head_bytes) {
        throw BadInput(reasons::wrong_format, fmt::format("the header is longer than {} KiB", head_bytes >> 10));
    }
    const std::unique_ptr<Transcoder> transcoder = Transcoder::open(dialect.is_utf8 ? "" : options.encoding);
    for (const std::string& cell : rows[header].cells) {
        Bytes name;
        if (transcoder && !transcoder->is_wide()) transcoder->convert(cell, true, name);
        dialect.header.emplace_back(without_quotes(name.empty() ? cell : name.view()));
    }
    dialect.preamble_bytes += static_cast<std::uint32_t>(rows[header].end);
    dialect.title_lines = static_cast<std::uint32_t>(header);
    dialect.columns = choose_columns(dialect.header, FieldKind::column, options);
}

[[gnu::flatten]] bool is_blank_row(const Window& window, char separator) {
    // Longer rows may not be held, and a row's fate must not depend on that.
    constexpr std::uint64_t longest_blank_row = 32 << 10;
    return window.marked_size() <= longest_blank_row && is_blank(ascii::without_bom(window.marked()), separator);
}

std::unique_ptr<Framer> quoted_row_framer(char separator) {
    return std::make_unique<QuotedRowFramer>(separator);
}

void RowParser::parse(std::string_view record, Draft& draft) {
    const Dialect& dialect = draft.dialect();
    const Columns& columns = dialect.columns;
    split_row(ascii::without_bom(draft.decode(record)), dialect.separator,
              dialect.framing == Framing::quoted_rows ? &draft.scratch() : nullptr, cells_);
    if (draft.report != nullptr) {
        std::vector<std::string> names = dialect.header;
        while (names.size() < cells_.size()) names.push_back(fmt::format("column {}", names.size() + 1));
        *draft.report = FieldReport::of(names, columns);
    }
    if (!dialect.header.empty()) {
        if (repeats_header(cells_, dialect.header)) {
            draft.is_document = false;
            return add_tally(draft.tallies, tallies::repeated_headers);
        }
        while (cells_.size() > dialect.header.size() && ascii::trim(cells_.back()).empty()) cells_.pop_back();
        if (cells_.size() > dialect.header.size()) {
            throw BadInput(
                reasons::malformed,
                fmt::format("the row has {} columns but the header has {}; a cell that holds {} needs quotes",
                            cells_.size(), dialect.header.size(), separator_name(dialect.separator)));
        }
    }
    for (const std::uint32_t column : columns.text) {
        if (column < cells_.size()) draft.fields.push_back(cells_[column]);
    }
    for (std::size_t i = 0; columns.text.empty() && i < cells_.size(); ++i) {
        if (i != columns.id) draft.fields.push_back(cells_[i]);
    }
    const bool has_id = columns.id != Columns::none;
    if (draft.fields.empty() || (has_id && columns.id >= cells_.size())) {
        throw_missing_cell(cells_.size(), dialect.separator);
    }
    if (has_id) draft.id = ascii::trim(cells_[columns.id]);
}

}  // namespace mpindex
