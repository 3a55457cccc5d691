#include <fmt/core.h>

#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

bool is_plainly_id(std::string_view text) {
    return std::ranges::any_of(text, ascii::is_digit) && std::ranges::none_of(text, ascii::is_space);
}

/// Before a tab any text is an id. Elsewhere it must plainly be one, or a query's first word would pass.
bool starts_with_id(std::string_view line, char separator) {
    if (separator == '\t' && line.find('\t') != ascii::npos) return true;
    line = ascii::trim(line);
    return is_plainly_id(ascii::trim(ascii::take_until(line, separator)));
}

void add_row(const TextTable& file, std::string_view line, std::string_view id, const std::vector<std::string>& texts,
             TopicCollector& topics) {
    const auto is_blank = [](const std::string& text) { return ascii::trim(text).empty(); };
    if (std::ranges::all_of(texts, is_blank) && !is_plainly_id(ascii::trim(id))) {
        file.fail(line.data(), "the row has no query, and looks like a title or a note; remove it");
    }
    topics.add(line.data(), id, texts);
}

/// The one that most lines have right after their id.
char find_separator(std::string_view text) {
    char best = '\t';
    std::size_t most_lines = 0;
    for (const char separator : {'\t', ':', ',', ';', '|', TextTable::blanks}) {
        std::size_t lines = 0;
        for (std::string_view rest = text; !rest.empty();) {
            const std::string_view line = ascii::take_until(rest, '\n');
            lines += line.find(separator) != ascii::npos && starts_with_id(line, separator);
        }
        if (lines > most_lines) best = separator;
        most_lines = std::max(most_lines, lines);
    }
    return best;
}

/// The Million Query track puts a priority from 1 to 4 between id and query.
bool has_priorities(std::string_view text) {
    for (text = ascii::trim(text); !text.empty(); text = ascii::trim_front(text)) {
        std::string_view line = ascii::take_until(text, '\n');
        ascii::take_until(line, ':');
        if (line.size() < 2 || line[0] < '1' || line[0] > '4' || line[1] != ':') return false;
    }
    return true;
}

void read_named_columns(TextTable& file, const TextTable::Header& header, TopicCollector& topics) {
    const std::optional<std::size_t> id = topics.find_id(header.names.front().data(), header.names);
    const std::vector<std::size_t> chosen = topics.choose(header.names[id.value_or(0)].data(), header.names);
    topics.keep_white_space();
    Cells cells;
    while (const auto line = file.next_line()) {
        file.split(*line, header.separator, cells);
        if (cells == header.names) continue;
        if (cells.size() > header.names.size()) {
            file.fail(
                line->data(),
                fmt::format("{} cells stand under a header of {}; put quotes around a cell that holds the separator",
                            cells.size(), header.names.size()));
        }
        cells.resize(header.names.size());
        std::vector<std::string> texts;
        texts.reserve(chosen.size());
        for (const std::size_t column : chosen) texts.emplace_back(ascii::trim(cells[column]));
        if (id) {
            add_row(file, *line, cells[*id], texts, topics);
        } else {
            topics.add(line->data(), std::nullopt, texts);
        }
    }
}

/// Without a header, the id comes first and all the rest is the query.
void read_ids_and_queries(TextTable& file, bool spaced_header, TopicCollector& topics) {
    const char separator = spaced_header ? TextTable::blanks : find_separator(file.text());
    const bool priorities = separator == ':' && has_priorities(file.text());
    if (separator == ':') topics.replace_invalid_bytes();
    Cells cells;
    for (bool first = true; const auto line = file.next_line(); first = false) {
        if (!spaced_header && !starts_with_id(*line, separator)) {
            file.fail(line->data(), "the line does not start with a topic id; write it as id<TAB>query");
        }
        if (first) (void)topics.choose(line->data(), {"query"});
        std::string_view rest = separator == '\t' ? *line : ascii::trim(*line);
        if (rest.starts_with('"') || separator == ',' || separator == ';') {
            file.split(*line, separator, cells);
        } else {
            cells = {ascii::take_until(rest, separator)};
            if (priorities) ascii::take_until(rest, ':');
            cells.push_back(rest);
        }
        if (cells.empty()) continue;
        add_row(file, *line, cells.front(), {cells.begin() + 1, cells.end()}, topics);
    }
}

}  // namespace

bool is_topic_header(const TextTable::Header& header, std::span<const std::string> fields) {
    static constexpr auto longer_texts = std::to_array<std::string_view>({"desc", "description", "narr", "narrative"});
    static constexpr auto answers = std::to_array<std::string_view>({"answer", "answers", "label"});
    const Cells& names = header.names;
    if (!find_name(names, topic_title_names) && !find_name(names, longer_texts) &&
        !find_name(names, Cells(fields.begin(), fields.end()))) {
        return false;
    }
    if (find_name(names, topic_id_names)) return true;
    return header.separator != TextTable::blanks && names.size() > 1 &&
           (find_name(names, answers) || std::ranges::any_of(names, names_an_id));
}

void read_line_topics(TextTable& file, TopicCollector& topics) {
    std::vector<std::string> fields = topics.fields();
    std::erase(fields, "");
    const auto header = file.take_header([&](const TextTable::Header& line) { return is_topic_header(line, fields); });
    if (header && header->separator != TextTable::blanks) {
        read_named_columns(file, *header, topics);
    } else if (!header || header->names.size() == 2) {
        read_ids_and_queries(file, header.has_value(), topics);
    } else {
        file.fail(header->names.front().data(), "these columns need tabs between them");
    }
}

}  // namespace mpindex
