#include "eval/query_reader.hpp"

#include <algorithm>
#include <array>

#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// A third column would pass for more words, and a tab at the end would turn a query into an id.
ListedQuery plain_query(const NumberedLine& line) {
    const std::size_t tab = line.text.find('\t');
    const std::string_view text = line.text.substr(tab + 1);
    const bool has_id = tab != ascii::npos && tab > 0;
    ListedQuery query{{has_id ? std::string(line.text.substr(0, tab)) : std::to_string(line.number), std::string(text)},
                      line.number,
                      line.is_blank()};
    if (text.find_first_not_of(" \t", text.find('\t')) != ascii::npos) {
        query.error = "a line is qid<TAB>query, with no third column";
    } else if (!query.is_blank && text.find_first_not_of(" \t") == ascii::npos) {
        query.error = "a line is qid<TAB>query, and no query follows this tab; add one, or remove the tab";
    }
    return query;
}

bool opens_json(std::string_view line) {
    if (line.starts_with('[')) {
        line = ascii::trim_front(line.substr(1));
        if (line.empty()) return true;
    }
    return line == "{" || (line.starts_with('{') && ascii::trim_front(line.substr(1)).starts_with('"'));
}

bool opens_markup(std::string_view line) {
    return std::ranges::any_of(std::array{"<?xml", "<top>", "<topic", "<doc>", "<query", "<queries", "<webtrack"},
                               [&](std::string_view start) { return ascii::starts(line, start); });
}

bool closes_topic(const NumberedLine& line) {
    return ascii::contains(line.text, "</top") || ascii::contains(line.text, "</query>");
}

/// Nothing unless the line is the header of a table of topics. With blanks between them, its words may be a query.
std::optional<char> header_separator(const NumberedLine& line) {
    if (line.text.find('\0') != ascii::npos) return std::nullopt;
    TextTable table("-", std::string(line.text));
    const auto header = table.take_header([](const TextTable::Header& names) {
        return names.separator != TextTable::blanks && is_topic_header(names, {});
    });
    return header ? std::optional(header->separator) : std::nullopt;
}

}  // namespace

QueryReader::Form QueryReader::form_of(std::span<const NumberedLine> lines) const {
    const auto first = std::ranges::find_if_not(lines, &NumberedLine::is_blank);
    if (first == lines.end()) return Form::undecided;
    const std::string_view start = ascii::trim(first->text);
    if (opens_json(start)) {
        return lines_.is_pipe() && start.starts_with('{') && start.ends_with('}') ? Form::json_lines : Form::topics;
    }
    if (!file_.topic_fields.empty() || opens_markup(start) || header_separator(*first)) return Form::topics;
    // What follows the first line of a pipe may not have arrived, and so must not count.
    if (lines_.is_pipe()) return Form::plain_lines;
    if (start.starts_with('<') && std::ranges::any_of(lines, closes_topic)) return Form::topics;

    // Below a title, a header must have a row under it. JSON below a comment is refused as topics are.
    constexpr std::ptrdiff_t max_title_lines = 8;
    for (auto line = first + 1; line != lines.end() && line - first <= max_title_lines; ++line) {
        const std::optional<char> separator = header_separator(*line);
        if (separator && line + 1 != lines.end() && line[1].text.find(*separator) != ascii::npos) return Form::topics;
        if (opens_json(ascii::trim(line->text)) && (start.starts_with('#') || start.starts_with("```")))
            return Form::topics;
    }
    return Form::plain_lines;
}

void QueryReader::pass_on_notices(const TopicFile& topics) const {
    if (file_.on_note) std::ranges::for_each(topics.notices, file_.on_note);
}

ListedQuery QueryReader::json_query(const NumberedLine& line) {
    const std::uint64_t number = json_lines_++;
    try {
        TextTable text(file_.path, std::string(line.text));
        TopicCollector collector(text, file_.topic_fields, number);
        read_json_topics(text, collector);
        TopicFile topics = collector.finish();
        if (topics.topics.size() > 1) text.fail("put each JSON object on a line of its own");
        if (number == 0) pass_on_notices(topics);
        return {std::move(topics.topics[0]), line.number};
    } catch (const BadText& bad) {
        return {{.id = std::to_string(line.number)}, line.number, false, bad.cause()};
    }
}

std::vector<ListedQuery> QueryReader::read_to_end(std::vector<NumberedLine> lines) {
    std::string whole(lines.front().number - 1, '\n');
    for (; !lines.empty(); lines = lines_.next()) {
        for (const NumberedLine& line : lines) whole.append(line.text) += '\n';
    }
    TextTable text(file_.path, std::move(whole));
    TopicFile topics = read_topics(text, file_.topic_fields);
    pass_on_notices(topics);
    std::vector<ListedQuery> queries;
    for (Topic& topic : topics.topics) {
        queries.push_back({std::move(topic), topics.lines[queries.size()]});
    }
    return queries;
}

std::vector<ListedQuery> QueryReader::next() {
    std::vector<ListedQuery> queries;
    for (std::vector<NumberedLine> lines; queries.empty() && !(lines = lines_.next()).empty();) {
        if (form_ == Form::undecided) form_ = form_of(lines);
        if (form_ == Form::topics) return read_to_end(std::move(lines));
        for (const NumberedLine& line : lines) {
            if (line.is_blank() && file_.path != "-") continue;
            queries.push_back(form_ == Form::json_lines && !line.is_blank() ? json_query(line) : plain_query(line));
        }
    }
    return queries;
}

void for_each_query(const QueryFile& file, const std::function<void(const ListedQuery&)>& visit) {
    QueryReader reader(file);
    for (std::vector<ListedQuery> queries; !(queries = reader.next()).empty();) std::ranges::for_each(queries, visit);
}

}  // namespace mpindex
