#pragma once

#include "eval/text_table.hpp"
#include "input/stream/read_text.hpp"

namespace mpindex {

/// Reads the rows of qrels and runs, each of which gives a number to a pair of topic and document. It holds
/// little of the file at a time, so a row's cells last only until the next row.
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

    [[nodiscard]] const TextTable& file() const { return later_ ? *later_ : first_; }
    [[nodiscard]] const Cells& header() const { return header_; }
    [[nodiscard]] const Cells& cells() const { return cells_; }
    [[nodiscard]] std::size_t line() const { return file().line_at(row_start_); }

    /// Nothing without a header.
    [[nodiscard]] const std::optional<Columns>& named_columns() const { return named_columns_; }

    /// A cell of this row. These fail, calling it `what`, if it is missing or of the wrong kind.
    [[nodiscard]] std::string_view text(std::size_t column, std::string_view what) const;
    [[nodiscard]] double number(std::size_t column, std::string_view what) const;

    [[noreturn]] void fail(std::string_view cause) const { file().fail(row_start_, cause); }

private:
    /// The topic and the document go by their names, or else take the columns of unknown names, in that order.
    [[nodiscard]] Columns place_columns(std::size_t value) const;

    [[nodiscard]] std::string read_piece();
    [[nodiscard]] TextTable& piece() { return later_ ? *later_ : first_; }
    [[nodiscard]] std::optional<std::string_view> next_line();

    fs::path path_;
    TextReader reader_;
    TextTable first_;  // which has the header
    std::optional<TextTable> later_;
    std::optional<char> separator_;
    Cells header_;
    std::optional<Columns> named_columns_;
    Cells cells_;
    const char* row_start_ = nullptr;
};

}  // namespace mpindex
