#include "eval/pair_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace mpindex {
namespace {

constexpr auto topic_columns = std::to_array<std::string_view>({"query-id", "qid", "topic-id", "topic", "query"});
constexpr auto document_columns = std::to_array<std::string_view>(
    {"corpus-id", "doc-id", "docno", "document-id", "pid", "passage-id", "document", "doc"});

}  // namespace

PairReader::PairReader(const fs::path& path, Names value_names) : file_(path) {
    auto header = file_.take_header(topic_columns, document_columns);
    if (!header) return;
    separator_ = header->separator;
    header_ = std::move(header->names);
    const auto value = find_name(header_, value_names);
    if (!value) file_.fail(header_.front().data(), fmt::format("the header has no column '{}'", value_names.front()));
    named_columns_ = {header_.size(), find_name(header_, topic_columns).value_or(0),
                      find_name(header_, document_columns).value_or(0), *value};
}

bool PairReader::next() {
    while (const auto line = file_.next_line()) {
        row_start_ = line->data();
        if (!separator_) {
            // White space, unless the first row is too short that way or its cells end in the separator.
            file_.split(*line, TextTable::blanks, cells_);
            separator_ = TextTable::blanks;
            for (const char other : {',', '|', ';'}) {
                if ((cells_.size() < 3 || cells_[0].ends_with(other)) && std::ranges::count(*line, other) >= 2)
                    separator_ = other;
            }
        }
        file_.split(*line, *separator_, cells_);
        if (cells_ != header_) return true;
    }
    return false;
}

std::string_view PairReader::text(std::size_t column, std::string_view what) const {
    if (column >= cells_.size() || cells_[column].empty()) fail(fmt::format("the {} is missing", what));
    return cells_[column];
}

double PairReader::number(std::size_t column, std::string_view what) const {
    const auto value = parse_number(text(column, what));
    if (!value) fail(fmt::format("the {} '{}' is not a number", what, printable(cells_[column].substr(0, 80))));
    return *value;
}

}  // namespace mpindex
