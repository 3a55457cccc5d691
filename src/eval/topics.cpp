#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

bool is_markup(std::string_view text) {
    if (text.starts_with('<')) return true;
    for (int title_lines = 0; title_lines < 16 && !text.empty(); ++title_lines) {
        const std::string_view line = ascii::trim(ascii::take_until(text, '\n'));
        if (ascii::starts(line, "<top") || ascii::starts(line, "<doc>")) return true;
    }
    return false;
}

}  // namespace

Query query_of(const Topic& topic, const IndexSettings& index, Syntax syntax, bool pretokenized) {
    if (!topic.vector || !(topic.text.empty() || index.schema.has_weights())) return {topic.text, syntax, pretokenized};
    Clause terms;
    for (const auto& [term, weight] : *topic.vector) {
        terms.clauses.push_back({.kind = Clause::Kind::term, .text = term, .weight = weight});
    }
    return {.tree = std::move(terms)};
}

TopicFile read_topics(const std::string& path, std::span<const std::string> fields) {
    TextTable file(path);
    return read_topics(file, fields);
}

TopicFile read_topics(TextTable& file, std::span<const std::string> fields, std::uint64_t first_number) {
    TopicCollector topics(file, fields, first_number);
    const std::string_view start = ascii::trim_front(file.text());
    if (start.starts_with('{') || start.starts_with('[')) {
        read_json_topics(file, topics);
    } else if (is_markup(start)) {
        read_markup_topics(file, topics);
    } else {
        read_line_topics(file, topics);
    }
    return topics.finish();
}

}  // namespace mpindex
