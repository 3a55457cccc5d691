#include "input/formats/table.hpp"

#include <fmt/core.h>

#include "input/formats/table_dialect.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/rows.hpp"

namespace mpindex {
namespace {

bool repeats_header(std::span<const std::string_view> cells, const std::vector<std::string>& header) {
    return header.size() > 1 && std::ranges::equal(cells, header);
}

/// The first rows had no quoted cell, which does not show that none has.
void refuse_quoted_cells(std::span<const std::string_view> cells, const Dialect& dialect) {
    const std::string_view last = cells.back();
    if (cells.size() < dialect.width && last.starts_with('"') && std::ranges::count(last, '"') % 2 == 1) {
        throw quote_doubt();
    }
    // Doubled quotes give the same terms either way, and the large collections without headers have stray ones.
    if (dialect.quote_doubts != QuoteDoubts::any || dialect.header.empty()) return;
    for (const std::string_view cell : cells) {
        if (cell.starts_with('"') && has_doubled_quotes(cell)) throw quote_doubt();
    }
}

}  // namespace

void RowParser::parse(std::string_view record, Mapper& mapper, Draft& draft) {
    const Dialect& dialect = draft.dialect();
    split_row(ascii::without_bom(draft.decode(record)), dialect.separator,
              dialect.framing == Framing::quoted_rows ? &draft.scratch() : nullptr, cells_, max_record_values);
    if (cells_.size() > max_record_values) check_field_count(cells_.size());
    if (dialect.quote_doubts != QuoteDoubts::none) refuse_quoted_cells(cells_, dialect);
    if (!dialect.header.empty()) {
        if (repeats_header(cells_, dialect.header)) {
            draft.is_document = false;
            return add_tally(draft.tallies, tallies::repeated_headers);
        }
        while (cells_.size() > dialect.header.size() && ascii::trim(cells_.back()).empty()) cells_.pop_back();
        if (cells_.size() > dialect.header.size()) {
            throw BadInput(
                reasons::malformed,
                fmt::format("the row has {} columns but the header has {}; a cell that holds {} needs quotes{}",
                            cells_.size(), dialect.header.size(), separator_name(dialect.separator),
                            dialect.framing == Framing::lines ? ", and --quotes yes" : ""));
        }
    }
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        const Mapper::KeyNumber key = mapper.column(i);
        if (mapper.wants(key)) {
            mapper.offer(key, {cells_[i]});
        } else {
            mapper.pass_over(key, cells_[i]);
        }
    }
}

}  // namespace mpindex
