#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/input_options.hpp"

namespace mpindex {

enum class Format : std::uint8_t { automatic, text, lines, jsonl, tsv, csv, trec, trecweb, warc, html, parquet };

/// The value of --format. `format_named` throws UsageError for any other.
[[nodiscard]] std::string_view name_of(Format format);
[[nodiscard]] Format format_named(std::string_view name);

/// The format that a file's name stands for; `automatic` if it says nothing.
[[nodiscard]] Format format_by_name(std::string_view path);

/// How the bounds of records are found.
enum class Framing : std::uint8_t { whole_file, lines, quoted_rows, json_values, trec, warc, columnar };

/// Which of a record's fields give its id and its text, by position.
struct Columns {
    static constexpr std::uint32_t none = UINT32_MAX;

    std::uint32_t id = none;
    std::vector<std::uint32_t> text;  ///< empty for all but the id

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive& id& text;
    }
};

/// All that the start of a file says about how to read the rest.
struct Dialect {
    Format format = Format::text;
    Framing framing = Framing::whole_file;
    std::uint32_t preamble_bytes = 0;  ///< before the first record: byte order mark, titles and header
    std::uint32_t title_lines = 0;
    char newline = '\n';
    char separator = '\t';
    bool is_utf8 = false;          ///< known to be, whatever the options or the records declare
    bool upper_case_tags = false;  ///< TRECWEB: a lower-case <doc> then belongs to the page
    std::vector<std::string> header;
    Columns columns;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive& format& framing& preamble_bytes& title_lines& newline& separator& is_utf8& upper_case_tags;
        archive& header& columns;
    }
};

/// How much of a file's start `detect_dialect` looks at.
inline constexpr std::size_t head_bytes = 64 << 10;

/// Decides from the options, the file's name (empty for a pipe) and its first decompressed bytes.
/// `is_utf8` says that they have been converted already.
/// Throws BadInput for a binary file, and for a table that lacks the columns to index.
[[nodiscard]] Dialect detect_dialect(std::string_view name, std::string_view head, const InputOptions& options,
                                     bool is_utf8 = false);

}  // namespace mpindex
