#include "eval/topic_collector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"

namespace mpindex {
namespace {

constexpr auto description_names = std::to_array<std::string_view>({"desc", "description"});
constexpr auto narrative_names = std::to_array<std::string_view>({"narr", "narrative"});

/// A field goes by its own name first, then by its names in the other forms. No name means the main text.
std::optional<std::size_t> find_field(const Cells& names, std::string_view field) {
    if (field.empty()) return find_name(names, topic_title_names);
    if (const auto exact = find_name(names, {&field, 1})) return exact;
    for (const Names synonyms : {Names(topic_title_names), Names(description_names), Names(narrative_names)}) {
        if (find_name({field}, synonyms)) return find_name(names, synonyms);
    }
    return std::nullopt;
}

/// The words of the texts, with one space between them.
std::string join_words(const std::vector<std::string>& texts) {
    std::string joined;
    for (const std::string& text : texts) {
        bool spaced = true;
        for (const char c : text) {
            if (spaced && !ascii::is_space(c) && !joined.empty()) joined += ' ';
            spaced = ascii::is_space(c);
            if (!spaced) joined += c;
        }
    }
    return joined;
}

}  // namespace

TopicCollector::TopicCollector(const TextTable& file, std::span<const std::string> fields)
    : file_(file), fields_(fields.begin(), fields.end()) {
    if (fields_.empty()) fields_.emplace_back();
    found_fields_.resize(fields_.size());
}

std::vector<std::size_t> TopicCollector::choose(const char* at, const Cells& names) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        const auto place = find_field(names, fields_[i]);
        if (!place) continue;
        found_fields_[i] = true;
        if (std::ranges::count(chosen, *place) == 0) chosen.push_back(*place);
    }
    if (chosen.empty()) {
        file_.fail(at,
                   printable(fmt::format("the topic has no {}; choose with --topic-field from {}",
                                         fields_[0].empty() ? "title or query" : fields_[0], fmt::join(names, ", "))));
    }
    return chosen;
}

void TopicCollector::add(const char* at, std::string_view id, const std::vector<std::string>& texts) {
    Topic topic{std::string(ascii::trim(id)), join_words(texts)};
    if (topic.id.empty()) file_.fail(at, "the topic has no id");
    if (!is_valid_utf8(topic.id) || (!replaces_invalid_ && !is_valid_utf8(topic.text))) {
        file_.fail(at, "the topic is not valid UTF-8; save the file as UTF-8");
    }
    if (!is_valid_utf8(topic.text)) {
        Bytes repaired;
        append_repaired(topic.text, repaired);
        topic.text = repaired.view();
        result_.notices.push_back(
            fmt::format("{}: topic {} has bytes that are not UTF-8; they were replaced with U+FFFD", file_.place(at),
                        printable(topic.id)));
    }
    if (const auto [first, added] = places_.emplace(topic.id, at); !added) {
        file_.fail(at, fmt::format("topic {} is also at {}; give each topic its own id", printable(topic.id),
                                   file_.place(first->second)));
    }
    result_.topics.push_back(std::move(topic));
}

TopicFile TopicCollector::finish() {
    if (result_.topics.empty()) file_.fail("the file holds no topic; write one a line, as id<TAB>query");
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        if (!found_fields_[i])
            file_.fail(fmt::format("no topic has the field '{}' that --topic-field names", fields_[i]));
    }
    return std::move(result_);
}

}  // namespace mpindex
