#include "index/count_names.hpp"

#include <algorithm>
#include <array>

namespace mpindex {
namespace {

struct CountName {
    std::string_view name;
    std::string_view words;
};

constexpr auto count_names = std::to_array<CountName>({
    {"bad_encoding", "invalid encoding"},
    {"bad_id", "missing or empty id"},
    {"binary_file", "binary file"},
    {"broken_link", "broken link"},
    {"companion_file", "not part of the collection"},
    {"cut_pages", "pages that the crawler cut short"},
    {"cut_tokens", "tokens cut for length"},
    {"damaged_file", "damaged or truncated file"},
    {"duplicate_id", "duplicate id"},
    {"empty_file", "file without records"},
    {"filtered_files", "files and folders left out by --include or --exclude"},
    {"hidden_files", "hidden files and folders left out"},
    {"long_id", "id too long"},
    {"malformed", "malformed record"},
    {"no_text", "no text field"},
    {"not_documents", "records that are not documents"},
    {"repeated_folder", "folder already read"},
    {"repeated_headers", "repeated header rows"},
    {"replaced_characters", "invalid characters replaced"},
    {"special_file", "not a regular file"},
    {"stray_text", "stretches of text outside any record"},
    {"title_lines", "title lines above a table"},
    {"too_deep", "nested too deeply"},
    {"too_large", "record too large"},
    {"unknown_charset", "pages in an unknown charset, read as UTF-8"},
    {"unknown_format", "unknown format"},
    {"unknown_loss", "files that lost an unknown number of records"},
    {"wrong_format", "wrong format"},
});

}  // namespace

std::string_view stored_name_of(std::string_view words) {
    const auto* const found = std::ranges::find(count_names, words, &CountName::words);
    return found == count_names.end() ? words : found->name;
}

std::string_view words_for(std::string_view stored_name) {
    const auto* const found = std::ranges::find(count_names, stored_name, &CountName::name);
    return found == count_names.end() ? stored_name : found->words;
}

}  // namespace mpindex
