// What a file's name and first bytes say about its format.

#include "input/dialect.hpp"
#include "input/files/file_names.hpp"
#include "input/formats/table_dialect.hpp"
#include "input/formats/xml_dialect.hpp"
#include "input/key_options.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// What the first bytes say counts only this far into the file.
constexpr std::size_t opening_bytes = 4096;

Format format_by_extension(std::string_view extension) {
    using ascii::is_one_of;
    if (is_one_of(extension, {"txt", "text", "md", "rst"})) return Format::text;
    if (is_one_of(extension, {"jsonl", "json", "ndjson", "jsonlines", "jl"})) return Format::jsonl;
    if (is_one_of(extension, {"tsv", "tab"})) return Format::tsv;
    if (is_one_of(extension, {"html", "htm", "xhtml", "shtml"})) return Format::html;
    if (is_one_of(extension, {"trec", "trectext"})) return Format::trec;
    if (is_one_of(extension, {"warc", "wet"})) return Format::warc;
    if (ascii::same(extension, "csv")) return Format::csv;
    if (ascii::same(extension, "trecweb")) return Format::trecweb;
    if (ascii::same(extension, "plaintext")) return Format::lines;
    if (ascii::same(extension, "parquet")) return Format::parquet;
    return Format::automatic;
}

bool opens_like_html(std::string_view start) {
    if (!start.starts_with('<')) return false;
    if (start.starts_with("<?") || start.starts_with("<!--")) return ascii::contains(start, "<html");
    return ascii::starts(start, "<!doctype html") || ascii::starts(start, "<html") || ascii::starts(start, "<head>");
}

/// A <DOC> with an id, after nothing but markup or a short title.
bool opens_like_trec(std::string_view start) {
    const std::size_t tag = std::min(ascii::find(start, "<doc>"), ascii::find(start, "<doc "));
    if (tag == ascii::npos) return false;
    const std::string_view before = start.substr(0, tag);
    const bool after_title = before.ends_with('\n') && std::count(before.begin(), before.end(), '\n') <= 3;
    if (!start.starts_with('<') && !after_title) return false;
    return !opens_like_html(before) &&
           (ascii::starts(start.substr(tag), "<doc id=") || ascii::contains(start, "<docno"));
}

bool opens_like_json(std::string_view start) {
    if (start.starts_with('[')) start = ascii::trim_front(start.substr(1));
    return start.starts_with('{') && ascii::trim_front(start.substr(1)).starts_with('"');
}

/// Whether the first object has a key that would be indexed.
bool has_text_key(std::string_view head, const InputOptions& options) {
    for (std::size_t colon = head.find(':'); colon != ascii::npos; colon = head.find(':', colon + 1)) {
        std::string_view key = ascii::trim(head.substr(0, colon));
        if (!key.ends_with('"')) continue;
        key.remove_suffix(1);
        if (is_text_name(key.substr(key.rfind('"') + 1), options)) return true;
    }
    return false;
}

bool every_line_has_tab(std::string_view head) {
    if (head.size() >= head_bytes) head = head.substr(0, head.rfind('\n'));
    while (!head.empty()) {
        const std::string_view line = ascii::take_until(head, '\n');
        if (!ascii::trim(line).empty() && (line.find('\t') == ascii::npos || line[0] == '\t')) return false;
    }
    return true;
}

Format format_by_content(std::string_view name, Format by_name, std::string_view head, const InputOptions& options) {
    const std::string_view start = ascii::trim_front(head).substr(0, opening_bytes);
    if (start.empty()) return by_name;
    if (start.starts_with("WARC/") && start.size() > 5 && ascii::is_digit(start[5])) return Format::warc;
    if (by_name != Format::automatic && by_name != Format::text) return by_name;
    if (opens_like_json(start) && (name.empty() || has_text_key(start, options))) return Format::jsonl;
    if (opens_like_xml_records(head, options) && !opens_like_html(start)) return Format::xml;
    if (opens_like_trec(start)) return Format::trec;
    if (by_name == Format::text) return by_name;
    if (opens_like_html(start)) return Format::html;
    if (name.empty() && every_line_has_tab(head)) return Format::tsv;
    return Format::automatic;
}

void refuse_binary(std::string_view head, bool looks_like_text) {
    const std::string_view start = head.substr(0, opening_bytes);
    const bool has_nul = start.find('\0') != ascii::npos;
    if (looks_like_text) {
        if (has_nul && std::count(start.begin(), start.end(), '\0') > std::ssize(start) / 3) {
            throw BadInput(reasons::bad_encoding,
                           "the file is full of NUL bytes; if it is UTF-16, give --encoding UTF-16LE or UTF-16BE");
        }
    } else if (has_nul || start.starts_with("%PDF-") || start.starts_with("\x89PNG") ||
               start.starts_with("\xFF\xD8\xFF")) {
        throw BadInput(reasons::binary, "the file is binary, not text");
    }
}

/// Whether objects stand one to a line. One of the first two lines may be a bad record.
bool is_json_lines(std::string_view head, char newline) {
    head = ascii::trim_front(head);
    if (head.starts_with('[')) return false;
    const std::string_view first = ascii::trim(ascii::take_until(head, newline));
    if (first == "{") return false;
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (first[i] == '\\') {
            ++i;
        } else if (first[i] == '"') {
            in_string = !in_string;
        } else if (!in_string && first[i] == '{') {
            ++depth;
        } else if (!in_string && first[i] == '}' && --depth == 0) {
            return first.find('{', i) == ascii::npos;
        }
    }
    head = ascii::trim_front(head);
    return head.empty() || head.starts_with('{');
}

}  // namespace

Format format_by_name(std::string_view path) {
    return format_by_extension(format_extension(path));
}

Dialect detect_dialect(std::string_view name, std::string_view head, const InputOptions& options, bool is_utf8) {
    Dialect dialect{.is_utf8 = is_utf8};
    head = head.substr(0, head_bytes);
    if (head.starts_with(ascii::byte_order_mark)) {
        dialect.is_utf8 = true;
        dialect.preamble_bytes = ascii::byte_order_mark.size();
        head = ascii::without_bom(head);
    }
    const Format chosen = format_named(options.format);
    const std::string_view extension = format_extension(name);
    const Format found =
        head.starts_with("PAR1\x15") ? Format::parquet : format_by_content(name, format_by_name(name), head, options);
    if (found != Format::parquet && found != Format::warc) refuse_binary(head, found != Format::automatic);
    // With neither a name nor bytes to go by, an empty pipe or marker file is no document.
    const Format fallback = head.empty() ? Format::lines : Format::text;
    dialect.format = chosen != Format::automatic ? chosen : found != Format::automatic ? found : fallback;
    dialect.own_format = found;
    if (head.find('\n') == ascii::npos && ascii::trim(head).find('\r') != ascii::npos) dialect.newline = '\r';

    switch (dialect.format) {
        case Format::lines:
            dialect.framing = Framing::lines;
            dialect.starts_with_id =
                options.id_field == "1" || (ascii::same(extension, "plaintext") && options.id_field != no_id_key);
            break;
        case Format::jsonl:
            dialect.framing = is_json_lines(head, dialect.newline) ? Framing::lines : Framing::json_values;
            break;
        case Format::tsv:
        case Format::csv:
            detect_table(head, options, dialect);
            break;
        case Format::trec:
        case Format::trecweb:
            dialect.framing = Framing::trec;
            if (ascii::contains(head.substr(0, opening_bytes), "<dochdr>")) dialect.format = Format::trecweb;
            dialect.upper_case_tags = dialect.format == Format::trecweb && head.find("<DOC>") < head.find("<doc>");
            break;
        case Format::xml:
            detect_xml(head, options, dialect);
            break;
        case Format::warc:
            dialect.framing = Framing::warc;
            dialect.newline = '\n';
            break;
        case Format::parquet:
            dialect.framing = Framing::columnar;
            dialect.is_utf8 = true;
            break;
        default:
            break;
    }
    return dialect;
}

}  // namespace mpindex
