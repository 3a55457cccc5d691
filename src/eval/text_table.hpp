#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/file.hpp"
#include "eval/cells.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

/// What is wrong at some place of a TextTable.
class BadText : public Error {
public:
    BadText(const std::string& place, std::string_view cause)
        : Error(place + ": " + std::string(cause)), start_(place.size() + 2) {}

    [[nodiscard]] const char* cause() const { return what() + start_; }

private:
    std::size_t start_;
};

/// A file of topics, judgments or results, or some whole lines of one, to be read as rows of cells.
class TextTable {
public:
    /// As a separator: any run of white space.
    static constexpr char blanks = ' ';

    explicit TextTable(const fs::path& path);
    /// For text that was already read from `path`, after so many lines.
    TextTable(const fs::path& path, std::string text, std::size_t lines_before = 0);
    TextTable(const TextTable&) = delete;
    TextTable& operator=(const TextTable&) = delete;

    /// Every line ends in \n alone.
    [[nodiscard]] std::string_view text() const { return text_; }

    /// The number of the line, and "FILE: line N", for a place in `text()`. Quick if places come in order.
    [[nodiscard]] std::size_t line_at(const char* at) const;
    [[nodiscard]] std::string place(const char* at) const;
    [[nodiscard]] std::string place_of_line(std::size_t line) const;
    [[noreturn]] void fail(const char* at, std::string_view cause) const;
    [[noreturn]] void fail(std::string_view cause) const;

    /// Takes the next line that is neither an empty row nor a # comment; nothing after the last.
    [[nodiscard]] std::optional<std::string_view> next_line();

    struct Header {
        char separator;
        Cells names;
    };

    /// If `fits` accepts one of the first lines, takes it and the title above it.
    [[nodiscard]] std::optional<Header> take_header(const std::function<bool(const Header&)>& fits);

    /// Splits the latest line into trimmed cells, without empty ones at the end. They last as long as the table.
    /// Between commas or semicolons a cell may be quoted and run over further lines; elsewhere all are quoted or none.
    void split(std::string_view line, char separator, Cells& cells);

private:
    void split_quoted(std::string_view line, char separator, Cells& cells);

    std::string name_;
    std::string text_;
    std::size_t lines_before_;
    std::string_view rest_;
    std::deque<Bytes> unquoted_;
    mutable std::size_t counted_bytes_ = 0;
    mutable std::size_t counted_lines_ = 0;
};

}  // namespace mpindex
