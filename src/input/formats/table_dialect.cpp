#include "input/formats/table_dialect.hpp"

#include <fmt/core.h>

#include "base/utf8.hpp"
#include "input/key_names.hpp"
#include "input/key_options.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/rows.hpp"

namespace mpindex {
namespace {

struct SampleRow {
    std::vector<std::string> cells;
    std::size_t end = 0;

    [[nodiscard]] std::ptrdiff_t filled() const {
        return std::count_if(cells.begin(), cells.end(), [](const std::string& cell) { return !cell.empty(); });
    }
};

std::unique_ptr<Framer> row_framer(Framing framing, char separator) {
    return framing == Framing::quoted_rows ? quoted_row_framer(separator) : line_framer(separator);
}

/// The first rows that are not blank, as they would be with this separator.
std::vector<SampleRow> sample_rows(std::string_view head, const Dialect& dialect, char separator) {
    constexpr std::size_t most_rows = 12;
    const std::unique_ptr<Framer> framer = row_framer(dialect.framing, separator);
    Bytes bytes;
    Window window(memory_source(head), {.newline = dialect.newline, .read_bytes = 16 << 10});
    window.attach(bytes);
    std::vector<SampleRow> rows;
    std::vector<std::string_view> cells;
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

bool is_known_name(std::string_view cell, const InputOptions& options) {
    const std::string_view name = without_quotes(cell);
    return !column_numbered(name) &&
           (is_named(name, options) || is_among(name, known_id_keys) || is_among(name, known_text_keys));
}

std::ptrdiff_t known_names(const SampleRow& row, const InputOptions& options) {
    return std::ranges::count_if(row.cells, [&](auto& cell) { return is_known_name(cell, options); });
}

/// Whether the row has the names of a header. `refuse_doubtful_header` has the last word.
bool is_header(const SampleRow& row, const InputOptions& options) {
    const auto known = known_names(row, options);
    // The row `1<TAB>text` is a document.
    return known > 1 || (known == 1 && (row.cells[0].empty() || !std::ranges::all_of(row.cells[0], ascii::is_digit)));
}

/// The position of the header, below any titles, which fill one cell each; or the number of rows.
std::size_t find_header(const std::vector<SampleRow>& rows, const InputOptions& options) {
    if (options.header == false) return rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].filled() <= 1) continue;
        if (is_header(rows[i], options)) return i;
        // A spreadsheet's merged cells can name groups of columns, in a row with gaps.
        const bool has_gaps = rows[i].filled() < std::ssize(rows[i].cells);
        if (has_gaps && i + 1 < rows.size() && known_names(rows[i + 1], options) > 1) return i + 1;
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

bool has_digit(std::string_view cell) {
    return std::ranges::any_of(cell, ascii::is_digit);
}

/// The share of the rows after the first whose cell in this column passes the test; 0 if there are none.
template <class Test>
double share_below(std::span<const SampleRow> rows, std::size_t column, Test test) {
    const auto passes = [&](const SampleRow& row) { return column < row.cells.size() && test(row.cells[column]); };
    const auto count = static_cast<double>(std::ranges::count_if(rows.subspan(1), passes));
    return rows.size() > 1 ? count / static_cast<double>(rows.size() - 1) : 0;
}

/// Whether some cell of the first row is unlike those below it, as `year` is above 2020, or is a common column name.
bool stands_out(std::span<const SampleRow> rows, std::size_t fewest_below) {
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
        const std::string_view cell = without_quotes(rows[0].cells[column]);
        const bool is_common_name =
            sounds_like_id(cell) ||
            ascii::is_one_of(cell, {"key", "name", "label", "description", "summary", "question", "answer", "sentence",
                                    "comment", "review", "author", "date", "year", "category", "source"});
        if (is_common_name && rows.size() > 1) return true;
        if (!has_digit(cell) && rows.size() > fewest_below && share_below(rows, column, has_digit) == 1) return true;
    }
    return false;
}

bool is_like_a_name(std::string_view cell) {
    constexpr std::size_t longest_name = 40;
    return cell.size() <= longest_name && std::ranges::count(cell, ' ') < 3;
}

/// `rows` starts with one that holds a known name, which a document can too, as in `d1<TAB>Abstract<TAB>...`.
bool is_plainly_header(std::span<const SampleRow> rows, const InputOptions& options) {
    const std::vector<std::string>& cells = rows[0].cells;
    std::size_t known = 0;
    bool stands_above_prose = false;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (!is_known_name(cells[column], options)) continue;
        const std::string_view name = without_quotes(cells[column]);
        if (is_named(name, options) || is_among(name, known_id_keys)) return true;
        ++known;
        stands_above_prose |= share_below(rows, column, [](auto& cell) { return cell.find(' ') != ascii::npos; }) > 0.5;
    }
    const bool starts_like_the_ids = has_digit(cells[0]) && share_below(rows, 0, has_digit) == 1;
    if (starts_like_the_ids || !std::ranges::all_of(cells, is_like_a_name)) return false;
    return known > 1 || rows.size() == 1 || is_known_name(cells[0], options) || stands_above_prose ||
           stands_out(rows, 1);
}

/// `rows` starts with one that holds no known name.
bool is_plainly_document(std::span<const SampleRow> rows) {
    const auto may_be_name = [](const std::string& cell) {
        return is_like_a_name(cell) && (cell.empty() || !ascii::is_digit(cell[0]));
    };
    return rows[0].filled() < 2 || has_digit(rows[0].cells[0]) || !std::ranges::all_of(rows[0].cells, may_be_name) ||
           !stands_out(rows, 2);
}

void refuse_doubtful_header(std::span<const SampleRow> rows, std::size_t header, const InputOptions& options) {
    const bool is_found = header < rows.size();
    if (is_found) rows = rows.subspan(header);
    if (is_found ? is_plainly_header(rows, options) : is_plainly_document(rows)) return;
    throw BadInput(reasons::in_doubt,
                   fmt::format("the row {} may be a header or a document; give --header yes or --header no",
                               quoted_names(rows[0].cells)));
}

/// How the rows of a TSV file's start come out with quotes, or without.
struct TabReading {
    std::size_t rows = 0;
    bool is_even = true;  ///< every row can be read, and has as many cells as the first
    bool spans_lines = false;
    bool has_doubled_quotes = false;
    bool has_plain_quotes = false;  ///< as a writer that quotes cells would never leave them
};

TabReading read_tabs(std::string_view text, bool is_cut, char newline, Framing framing) {
    const std::unique_ptr<Framer> framer = row_framer(framing, '\t');
    Bytes bytes;
    Window window(memory_source(text), {.newline = newline, .read_bytes = head_bytes});
    window.attach(bytes);
    TabReading reading;
    std::vector<std::string_view> cells;
    std::size_t width = 0;
    for (Frame frame; (frame = framer->next(window, UINT64_MAX)) != Frame::end; window.mark()) {
        if (frame == Frame::filler || (is_cut && window.offset() == text.size())) continue;
        Bytes unquoted;
        try {
            split_row(window.marked(), '\t', framing == Framing::quoted_rows ? &unquoted : nullptr, cells);
        } catch (const BadInput&) {
            return {.is_even = false};
        }
        if (reading.rows++ == 0) width = cells.size();
        reading.is_even &= frame == Frame::record && cells.size() == width;
        for (const std::string_view cell : cells) {
            reading.spans_lines |= cell.find(newline) != ascii::npos;
            reading.has_doubled_quotes |= has_doubled_quotes(cell);
            reading.has_plain_quotes |= !cell.starts_with('"') && cell.find('"') != ascii::npos;
        }
    }
    return reading;
}

/// TSV has no quotes, but pandas and Python's csv module quote the cells that hold a quote, a tab or a line end.
void detect_tab_quotes(std::string_view text, bool is_cut, Dialect& dialect) {
    dialect.quote_doubts = QuoteDoubts::any;
    if (text.find('"') == ascii::npos) return;
    const TabReading plain = read_tabs(text, is_cut, dialect.newline, Framing::lines);
    const TabReading quoted = read_tabs(text, is_cut, dialect.newline, Framing::quoted_rows);
    if (!quoted.is_even || plain.has_plain_quotes) dialect.quote_doubts = QuoteDoubts::line_ends;
    if (!quoted.is_even || quoted.rows == 0) return;
    if (plain.is_even && quoted.spans_lines) throw quote_doubt();
    if (!plain.is_even || (plain.has_doubled_quotes && !plain.has_plain_quotes)) {
        dialect.framing = Framing::quoted_rows;
        dialect.quote_doubts = QuoteDoubts::none;
    }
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
            // A file that is named like TSV but has another separator is CSV, and so has quotes.
            Dialect tried = dialect;
            tried.separator = separator;
            if (separator != '\t' && !options.quotes) tried.framing = Framing::quoted_rows;
            std::vector<SampleRow> other = sample_rows(head, tried, separator);
            const std::size_t fit = fit_of(other, options);
            const bool is_plausible = is_csv || find_header(other, options) < other.size();
            if (fit == 0 || fit < fit_of(rows, options) || !is_plausible) continue;
            if (fit == fit_of(rows, options) && id_size(other) >= id_size(rows)) continue;
            rows = std::move(other);
            dialect = std::move(tried);
        }
    }
    if (rows.empty()) return;
    const std::size_t header = find_header(rows, options);
    if (!options.header) refuse_doubtful_header(rows, header, options);
    const bool has_title = header == rows.size() && !options.header && starts_with_title(rows);
    const std::size_t first = has_title ? 1 : header < rows.size() ? header : 0;
    dialect.width = static_cast<std::uint32_t>(rows[first].cells.size());
    if (dialect.framing == Framing::lines && dialect.separator == '\t' && !options.quotes) {
        const bool is_cut = head.size() + dialect.preamble_bytes >= head_bytes;
        detect_tab_quotes(head.substr(first > 0 ? rows[first - 1].end : 0), is_cut, dialect);
    }
    if (header == rows.size()) {
        check_columns({}, options);
        if (options.id_field.empty() && !names_text(options) && starts_with_text(rows)) {
            throw BadInput(reasons::wrong_format,
                           "there is no header, and column 1 looks like text and not like an id; give the id's column, "
                           "as in --id-field 2, or add a header that calls column 1 'text'");
        }
        if (has_title) {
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
    check_columns(dialect.header, options);
}

bool has_doubled_quotes(std::string_view cell) {
    if (cell.size() < 4 || !cell.starts_with('"') || !cell.ends_with('"')) return false;
    cell = cell.substr(1, cell.size() - 2);
    const std::size_t first = cell.find('"');
    for (std::size_t at = first; at != ascii::npos; at = cell.find('"', at + 2)) {
        if (!cell.substr(at + 1).starts_with('"')) return false;
    }
    return first != ascii::npos;
}

BadInput quote_doubt() {
    return {reasons::in_doubt,
            "a cell starts with a quote, which may be plain text or may quote it as in CSV; give "
            "--quotes yes or --quotes no"};
}

std::string separator_name(char separator) {
    return separator == '\t' ? "a tab" : fmt::format("'{}'", separator);
}

void throw_missing_cell(std::size_t cells, char separator) {
    throw BadInput(reasons::no_text,
                   cells == 1
                       ? fmt::format("the row has only one column; expected an id, {} and text (for plain lines, "
                                     "give --format lines; for quoted cells with line ends, --quotes yes)",
                                     separator_name(separator))
                       : fmt::format("the row has only {} columns, and lacks its id or its text", cells));
}

}  // namespace mpindex
