#pragma once

#include "eval/text_table.hpp"

namespace mpindex {

/// Reads the rows of qrels and runs, each of which gives a number to a pair of topic and document.
class PairReader {
public:
    struct Columns {
        std::size_t count;
        std::size_t topic;
        std::size_t document;
        std::size_t value;
    };

    /// A header, if the file has one, must call the number by one of `value_names`.
    PairReader(const fs::path& path, Names value_names);

    /// Moves to the next row, or returns false after the last.
    [[nodiscard]] bool next();

    [[nodiscard]] const TextTable& file() const { return file_; }
    [[nodiscard]] const Cells& header() const { return header_; }
    [[nodiscard]] const Cells& cells() const { return cells_; }
    [[nodiscard]] const char* row_start() const { return row_start_; }

    /// Nothing without a header.
    [[nodiscard]] const std::optional<Columns>& named_columns() const { return named_columns_; }

    /// A cell of this row. These fail, calling it `what`, if it is missing or of the wrong kind.
    [[nodiscard]] std::string_view text(std::size_t column, std::string_view what) const;
    [[nodiscard]] double number(std::size_t column, std::string_view what) const;

    [[noreturn]] void fail(std::string_view cause) const { file_.fail(row_start_, cause); }

private:
    /// The topic and the document go by their names, or else take the columns of unknown names, in that order.
    [[nodiscard]] Columns place_columns(std::size_t value) const;

    TextTable file_;
    std::optional<char> separator_;
    Cells header_;
    std::optional<Columns> named_columns_;
    Cells cells_;
    const char* row_start_ = nullptr;
};

}  // namespace mpindex
