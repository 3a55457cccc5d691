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

std::string join_texts(const std::vector<std::string>& texts) {
    std::string joined;
    for (const std::string& text : texts) joined += joined.empty() || text.empty() ? text : ' ' + text;
    return joined;
}

}  // namespace

bool names_an_id(std::string_view name) {
    if (ascii::is_one_of(name, {"uid", "uuid", "guid", "idx"})) return true;
    if (name.size() < 3 || !ascii::same(name.substr(name.size() - 2), "id")) return false;
    const char before = name[name.size() - 3];
    return !ascii::is_letter(before) || (before == ascii::lower(before) && name[name.size() - 2] == 'I');
}

TopicCollector::TopicCollector(const TextTable& file, std::span<const std::string> fields, std::uint64_t first_number)
    : file_(file), fields_(fields.begin(), fields.end()), first_number_(first_number) {
    if (fields_.empty()) fields_.emplace_back();
    found_fields_.resize(fields_.size());
}

std::optional<std::size_t> TopicCollector::find_id(const char* at, const Cells& names) {
    if (const auto known = find_name(names, topic_id_names)) return known;
    Cells ids;
    std::ranges::copy_if(names, std::back_inserter(ids), names_an_id);
    if (ids.empty()) return std::nullopt;
    if (ids.size() > 1) {
        file_.fail(at, printable(fmt::format("the topic's id may be any of {}; rename the right one to qid",
                                             fmt::join(ids, ", "))));
    }
    if (result_.topics.empty()) {
        result_.notices.push_back(
            fmt::format("{}: the topics' ids are taken from '{}'", file_.place(at), printable(ids[0])));
    }
    return find_name(names, ids);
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

void TopicCollector::add(const char* at, std::optional<std::string_view> id, const std::vector<std::string>& texts,
                         std::optional<TermWeights> vector) {
    if (result_.topics.empty() && !id) {
        is_numbered_ = true;
        result_.notices.push_back(
            fmt::format("{}: the topics have no ids, so they are numbered from 0", file_.place(at)));
    }
    if (id.has_value() == is_numbered_) {
        file_.fail(at, id ? "the topic has an id, but those before it have none"
                          : "the topic has no id, but those before it have");
    }
    Topic topic{id ? std::string(ascii::trim(*id)) : std::to_string(first_number_ + result_.topics.size()),
                keeps_white_space_ ? join_texts(texts) : join_words(texts), std::move(vector)};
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
    result_.lines.push_back(file_.line_at(at));
    result_.topics.push_back(std::move(topic));
}

TopicFile TopicCollector::finish() {
    if (result_.topics.empty()) file_.fail("the file holds no topic; write one a line, as id<TAB>query");
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        if (!found_fields_[i] && !fields_[i].empty())
            file_.fail(fmt::format("no topic has the field '{}' that --topic-field names", fields_[i]));
    }
    return std::move(result_);
}

}  // namespace mpindex
