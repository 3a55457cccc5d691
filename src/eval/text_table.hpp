#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "eval/cells.hpp"

namespace mpindex {

/// A whole file of topics, judgments or results, to be read as rows of cells.
class TextTable {
public:
    /// As a separator: any run of white space.
    static constexpr char blanks = ' ';

    explicit TextTable(const fs::path& path);
    TextTable(const TextTable&) = delete;
    TextTable& operator=(const TextTable&) = delete;

    /// Every line ends in \n alone.
    [[nodiscard]] std::string_view text() const { return text_; }

    /// "FILE: line N" for a place in `text()`. Quick if places come in order.
    [[nodiscard]] std::string place(const char* at) const;
    [[noreturn]] void fail(const char* at, std::string_view cause) const;
    [[noreturn]] void fail(std::string_view cause) const;

    /// Takes the next line that is neither an empty row nor a # comment; nothing after the last.
    [[nodiscard]] std::optional<std::string_view> next_line();

    struct Header {
        char separator;
        Cells names;
    };

    /// If one of the first lines names a column of each kind, takes it and the title above it.
    [[nodiscard]] std::optional<Header> take_header(Names first_kind, Names second_kind);

    /// Splits the latest line into trimmed cells, without empty ones at the end. They last as long as the table.
    /// Between commas or semicolons a cell may be quoted and run over further lines; elsewhere all are quoted or none.
    void split(std::string_view line, char separator, Cells& cells);

private:
    [[nodiscard]] std::string_view take_quoted(std::string_view& line);

    std::string name_;
    std::string text_;
    std::string_view rest_;
    std::deque<std::string> unquoted_;
    mutable std::size_t counted_bytes_ = 0;
    mutable std::size_t counted_lines_ = 0;
};

}  // namespace mpindex
