#pragma once

#include "input/formats/draft.hpp"
#include "input/formats/framer.hpp"

// TSV and CSV.
namespace mpindex {

/// Finds the separator, the header and the columns to index. Throws BadInput if those columns are not there.
void detect_table(std::string_view head, const InputOptions& options, Dialect& dialect);

/// Whether the marked row holds only white space and separators.
[[nodiscard]] bool is_blank_row(const Window& window, char separator);

/// Rows whose quoted cells may hold line ends.
[[nodiscard]] std::unique_ptr<Framer> quoted_row_framer(char separator);

class RowParser {
public:
    void parse(std::string_view record, Draft& draft);

private:
    std::vector<std::string_view> cells_;
};

}  // namespace mpindex
