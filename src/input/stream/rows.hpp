#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "input/stream/frame.hpp"

// The syntax of TSV and CSV. A row of nothing but white space and separators is filler.
namespace mpindex {

[[nodiscard]] std::unique_ptr<Framer> line_framer(char separator);

/// Rows whose quoted cells may hold line ends.
[[nodiscard]] std::unique_ptr<Framer> quoted_row_framer(char separator);

/// Cells that hold doubled quotes are copied to `unquoted`, which is empty, and is given only if the table has quotes.
/// It stops once there are more than `most_cells`. Throws BadInput if text follows a closing quote.
void split_row(std::string_view row, char separator, Bytes* unquoted, std::vector<std::string_view>& cells,
               std::size_t most_cells = SIZE_MAX);

}  // namespace mpindex
