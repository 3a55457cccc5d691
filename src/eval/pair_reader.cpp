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
constexpr auto other_columns =
    std::to_array<std::string_view>({"", "q0", "iter", "iteration", "rank", "tag", "run-id", "run", "name", "system"});

}  // namespace

PairReader::PairReader(const fs::path& path, Names value_names)
    : path_(path), reader_(path), first_(path, read_piece()) {
    auto header = first_.take_header([](const TextTable::Header& line) {
        return find_name(line.names, topic_columns) && find_name(line.names, document_columns);
    });
    // Every row has a number, so a line that has none and names the value is a header too.
    if (!header) {
        header = first_.take_header([&](const TextTable::Header& line) {
            return line.names.size() >= 3 && find_name(line.names, value_names) &&
                   std::ranges::none_of(line.names,
                                        [](std::string_view name) { return parse_number(name).has_value(); });
        });
    }
    if (!header) return;
    separator_ = header->separator;
    header_ = std::move(header->names);
    const auto value = find_name(header_, value_names);
    if (!value) first_.fail(header_.front().data(), fmt::format("the header has no column '{}'", value_names.front()));
    named_columns_ = place_columns(*value);
}

PairReader::Columns PairReader::place_columns(std::size_t value) const {
    const auto topic = find_name(header_, topic_columns);
    const auto document = find_name(header_, document_columns);
    if (topic && document) return {header_.size(), *topic, *document, value};
    std::vector<std::size_t> unknown;
    for (std::size_t column = 0; column < header_.size(); ++column) {
        if (column != topic && column != document && column != value && !find_name({header_[column]}, other_columns)) {
            unknown.push_back(column);
        }
    }
    if (unknown.size() != (topic || document ? 1U : 2U)) {
        first_.fail(header_.front().data(),
                    "the header does not say which columns hold the topic and the document; call them qid and docid");
    }
    return {header_.size(), topic.value_or(unknown.front()), document.value_or(unknown.back()), value};
}

std::string PairReader::read_piece() {
    constexpr std::size_t piece_bytes = 1 << 20;
    std::string text = reader_.read(piece_bytes);
    // After a quote, a line's end may lie within a cell.
    if (text.contains('"')) text += reader_.read();
    return text;
}

std::optional<std::string_view> PairReader::next_line() {
    for (;;) {
        if (const std::optional<std::string_view> line = piece().next_line()) return line;
        std::string text = read_piece();
        if (text.empty()) return std::nullopt;
        const std::string_view done = piece().text();
        const std::size_t lines_before = piece().line_at(done.data() + done.size()) - 1;
        later_.emplace(path_, std::move(text), lines_before);
    }
}

bool PairReader::next() {
    while (const auto line = next_line()) {
        row_start_ = line->data();
        if (!separator_) {
            // White space, unless the first row is too short that way or its cells end in the separator.
            piece().split(*line, TextTable::blanks, cells_);
            separator_ = TextTable::blanks;
            for (const char other : {',', '|', ';'}) {
                if ((cells_.size() < 3 || cells_[0].ends_with(other)) && std::ranges::count(*line, other) >= 2)
                    separator_ = other;
            }
        }
        piece().split(*line, *separator_, cells_);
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
