#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/input_options.hpp"

namespace mpindex {

enum class Format : std::uint8_t { automatic, text, lines, jsonl, tsv, csv, trec, trecweb, warc, html, parquet, xml };

inline constexpr std::array<std::string_view, 12> format_names{"auto", "text",    "lines", "jsonl", "tsv",     "csv",
                                                               "trec", "trecweb", "warc",  "html",  "parquet", "xml"};

/// The value of --format. `format_named` throws UsageError for any other.
[[nodiscard]] std::string_view name_of(Format format);
[[nodiscard]] Format format_named(std::string_view name);

/// The format that a file's name stands for; `automatic` if it says nothing.
[[nodiscard]] Format format_by_name(std::string_view path);

/// How the bounds of records are found.
enum class Framing : std::uint8_t { whole_file, lines, quoted_rows, json_values, trec, warc, columnar, xml };

/// Which signs of quoting stop the reading of a TSV file that was taken to have none.
enum class QuoteDoubts : std::uint8_t { none, line_ends, any };

/// The XML collections that are known by their root element.
enum class XmlRoot : std::uint8_t { unknown, mediawiki, pubmed };

/// All that the start of a file says about how to read the rest.
struct Dialect {
    Format format = Format::text;
    Format own_format = Format::automatic;  ///< what its name and bytes say, whatever --format does
    Framing framing = Framing::whole_file;
    std::uint32_t preamble_bytes = 0;  ///< before the first record: byte order mark, titles and header
    std::uint32_t title_lines = 0;
    char newline = '\n';
    char separator = '\t';
    bool is_utf8 = false;          ///< known to be, whatever the options or the records declare
    bool upper_case_tags = false;  ///< TRECWEB: a lower-case <doc> then belongs to the page
    bool starts_with_id = false;   ///< plain lines: the first word is the id
    bool is_from_memory = false;   ///< a program's own records, which have no line numbers

    std::vector<std::string> header;
    std::uint32_t width = 0;  ///< the cells of a table's first row
    QuoteDoubts quote_doubts = QuoteDoubts::none;

    XmlRoot root = XmlRoot::unknown;
    std::string record_tag;
    std::string charset;  ///< that the XML declaration names
    std::string doctype;  ///< if it declares entities

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & format & framing & preamble_bytes & title_lines & newline & separator & is_utf8 & upper_case_tags;
        archive & own_format & starts_with_id & is_from_memory & header & width & quote_doubts & root & record_tag &
            charset & doctype;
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
