#pragma once

#include "input/dialect.hpp"
#include "input/skip.hpp"

// What the first rows of a TSV or CSV file say.
namespace mpindex {

/// Finds the separator, the quoting and the header. Throws BadInput if one is in doubt, or if the columns to index are
/// not there.
void detect_table(std::string_view head, const InputOptions& options, Dialect& dialect);

/// Whether a cell that was read without regard to quotes is like `"a ""b"" c"`.
[[nodiscard]] bool has_doubled_quotes(std::string_view cell);

// For messages.
[[nodiscard]] BadInput quote_doubt();
[[nodiscard]] std::string separator_name(char separator);
[[noreturn]] void throw_missing_cell(std::size_t cells, char separator);

}  // namespace mpindex
