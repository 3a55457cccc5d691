#pragma once

// Files with an id, a path or a query on each line. "-" is standard input. A regular file may be compressed or UTF-16;
// a pipe that is, or a line far longer than any query, throws Error. Lines end in LF or CRLF, or in CR where there is
// no LF. Each line of a pipe is visited as soon as it has arrived.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex {

/// Visits each line, without its end or a byte order mark.
void for_each_line(const std::string& path, const std::function<void(std::string_view)>& visit);

/// The lines that are not blank.
[[nodiscard]] std::vector<std::string> read_list(const std::string& path);

/// The whole of a file or pipe, either of which may be compressed or UTF-16. It is not checked to be UTF-8.
[[nodiscard]] std::string read_text(const std::string& path);

/// "FILE, line N: CAUSE"
[[nodiscard]] std::string at_line(const std::string& path, std::uint64_t line, std::string_view cause);

/// A file of queries: `qid<TAB>query` or `query` on each line, or topics in JSON, in markup or in a table with a
/// header.
struct QueryFile {
    std::string path;
    std::vector<std::string> topic_fields;            ///< as for `read_topics`
    std::function<void(const std::string&)> on_note;  ///< gets the notices of topics
};

/// The id of a line without one is its number.
struct ListedQuery : Topic {
    std::uint64_t line = 0;
    bool is_blank = false;  ///< blank lines are visited only on standard input, where a program may await each answer
    std::string error;      ///< why the line is no query; empty if it is one
};

/// Visits each query in order. Topics that span lines are read to their end first, and throw as `read_topics` does.
void for_each_query(const QueryFile& file, const std::function<void(const ListedQuery&)>& visit);

}  // namespace mpindex
