#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace mpindex {

/// One line of a file of queries, ids or paths, without its line end or a byte-order mark.
struct NumberedLine {
    std::uint64_t number = 0;
    std::string_view text;

    [[nodiscard]] bool is_blank() const { return text.find_first_not_of(" \t") == std::string_view::npos; }

    /// For `qid<TAB>query`. A line without a tab is all query, and its number is its id.
    [[nodiscard]] std::string query_id() const;
    /// Throws QueryError for a third column, which would pass for more words, and for a query that a tab at its end
    /// would turn into an id.
    [[nodiscard]] std::string query() const;
};

/// Visits each line of a file, or of standard input for "-", as soon as it has arrived. Lines end in LF, CRLF or CR.
/// A regular file may be compressed or UTF-16. Throws Error for a pipe that is, or a line far longer than any query.
void for_each_line(const fs::path& path, const std::function<void(const NumberedLine&)>& visit);

/// The lines that are not blank.
[[nodiscard]] std::vector<std::string> read_list(const fs::path& path);

/// "FILE, line N: CAUSE"
[[nodiscard]] std::string at_line(const fs::path& path, std::uint64_t line, std::string_view cause);

/// Tells standard error which queries of a file have no terms: the first few by line, and then how many in all.
class TermlessQueries {
public:
    explicit TermlessQueries(fs::path path) : path_(std::move(path)) {}

    void add(std::uint64_t line);
    void finish() const;

private:
    static constexpr std::uint64_t max_notices = 10;

    fs::path path_;
    std::uint64_t count_ = 0;
};

}  // namespace mpindex
