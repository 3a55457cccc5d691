// TREC topics are SGML whose fields are seldom closed, so no XML parser reads them. The same scan serves for XML.

#include <fmt/core.h>

#include "eval/topic_forms.hpp"
#include "input/formats/entities.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// A tag, and the text from it to the next one.
struct Tag {
    const char* at = nullptr;
    std::string_view name;
    bool closing = false;
    std::string_view attributes;
    std::string text;
};

/// Moves one character or entity from `rest` to `text`.
void take_markup_character(std::string_view& rest, std::string& text) {
    constexpr std::size_t max_entity_bytes = 40;
    std::array<char, 2 * max_entity_bytes> decoded;
    char* end = decoded.data();
    const std::string_view entity =
        rest.substr(0, rest.starts_with('&') ? decode_entity(rest.substr(0, max_entity_bytes), end) : 1);
    // HTML would also read the start of "Q&notes" as one.
    text += entity.size() > 1 && entity.ends_with(';') ? std::string_view(decoded.data(), end) : entity;
    rest.remove_prefix(entity.size());
}

/// Takes the tag at the front of `rest`, unless its < is only text.
std::optional<Tag> take_tag(std::string_view& rest) {
    if (!rest.starts_with('<')) return std::nullopt;
    const std::size_t end = rest.find_first_of("<>", 1);
    if (end == ascii::npos || rest[end] != '>') return std::nullopt;
    Tag tag{.at = rest.data(), .closing = rest[1] == '/'};
    const std::string_view inside = rest.substr(0, end).substr(tag.closing ? 2 : 1);
    if (inside.empty() || !ascii::is_letter(inside.front())) return std::nullopt;
    tag.name = inside.substr(0, inside.find_first_of(" \t\n/"));
    tag.attributes = inside.substr(tag.name.size());
    rest.remove_prefix(end + 1);
    return tag;
}

std::vector<Tag> read_tags(const TextTable& file) {
    std::vector<Tag> tags(1);
    std::string_view rest = file.text();
    const auto take_section = [&](std::string_view opening, std::string_view closing) {
        const std::size_t end = rest.find(closing, opening.size());
        if (end == ascii::npos) file.fail(rest.data(), fmt::format("{} is never closed", opening));
        const std::string_view inside = rest.substr(opening.size(), end - opening.size());
        rest.remove_prefix(end + closing.size());
        return inside;
    };
    while (!rest.empty()) {
        if (rest.starts_with("<!--")) {
            take_section("<!--", "-->");
        } else if (rest.starts_with("<![CDATA[")) {
            tags.back().text += take_section("<![CDATA[", "]]>");
        } else if (auto tag = take_tag(rest)) {
            tags.push_back(std::move(*tag));
        } else {
            take_markup_character(rest, tags.back().text);
        }
    }
    return tags;
}

std::optional<std::string_view> id_attribute(std::string_view attributes) {
    while (attributes.find('=') != ascii::npos) {
        const std::string_view name = ascii::trim(ascii::take_until(attributes, '='));
        attributes = ascii::trim_front(attributes);
        const bool quoted = attributes.starts_with('"') || attributes.starts_with('\'');
        const char end = quoted ? attributes.front() : ' ';
        attributes.remove_prefix(quoted ? 1 : 0);
        const std::string_view value = ascii::take_until(attributes, end);
        if (find_name({name}, topic_id_names)) return value;
    }
    return std::nullopt;
}

std::string_view without_label(std::string_view text) {
    std::string_view rest = text;
    const bool labelled = text.find(':') != ascii::npos &&
                          ascii::is_one_of(ascii::trim(ascii::take_until(rest, ':')),
                                           {"Number", "Topic", "Description", "Narrative", "Summary", "Domain",
                                            "Concept(s)", "Factor(s)", "Definition(s)", "Nationality"});
    return ascii::trim(labelled ? rest : text);
}

/// The text of every field called `name`: up to its closing tag if it has one, and else up to the next tag.
std::string field_text(std::span<const Tag> tags, std::string_view name) {
    const auto is_named = [&](const Tag& tag) { return ascii::same(tag.name, name); };
    std::string text;
    for (auto tag = tags.begin(); tag != tags.end(); ++tag) {
        if (tag->closing || !is_named(*tag)) continue;
        const auto next = std::find_if(tag + 1, tags.end(), is_named);
        text += fmt::format(" {}", without_label(tag->text));
        if (next == tags.end() || !next->closing) continue;
        for (const Tag& inner : std::span(tag + 1, next)) text += ' ' + inner.text;
    }
    return text;
}

/// `tags` runs from the topic's opening tag to just before its closing one.
void add_markup_topic(std::span<const Tag> tags, TopicCollector& topics) {
    Cells names;
    for (const Tag& tag : tags.subspan(1)) {
        if (!tag.closing) names.push_back(tag.name);
    }
    std::string id(id_attribute(tags.front().attributes).value_or(""));
    if (const auto place = find_name(names, topic_id_names); place && id.empty()) {
        id = ascii::trim(field_text(tags.subspan(1), names[*place]));
        // Early topics say "Number: 051" where their judgments say 51.
        if (ascii::same(names[*place], "num") && !id.empty() && std::ranges::all_of(id, ascii::is_digit)) {
            id.erase(0, std::min(id.find_first_not_of('0'), id.size() - 1));
        }
    }

    // CACM's queries stand in no field.
    std::string loose = tags.front().text;
    for (const Tag& tag : tags) loose += tag.closing ? ' ' + tag.text : "";
    const std::size_t fields = names.size();
    if (!find_name(names, topic_title_names) && (fields <= 1 || !ascii::trim(loose).empty()))
        names.emplace_back("text");

    std::vector<std::string> texts;
    for (const std::size_t place : topics.choose(tags.front().at, names)) {
        texts.push_back(place < fields ? field_text(tags, names[place]) : loose);
    }
    topics.add(tags.front().at, id, texts);
}

}  // namespace

void read_markup_topics(const TextTable& file, TopicCollector& topics) {
    const std::vector<Tag> tags = read_tags(file);
    const auto first = std::ranges::find_if(tags, [](const Tag& tag) {
        return ascii::is_one_of(tag.name, {"top", "topic", "doc"});
    });
    if (first == tags.end()) file.fail("the file holds no <top>, <topic> or <DOC>");
    if (!ascii::starts(ascii::trim_front(file.text()), "<?xml")) topics.replace_invalid_bytes();
    const auto is_bound = [&](const Tag& tag) { return ascii::same(tag.name, first->name); };
    for (auto opening = first; opening != tags.end();) {
        const auto closing = std::find_if(opening + 1, tags.end(), is_bound);
        if (opening->closing) file.fail(opening->at, fmt::format("</{}> closes no topic", first->name));
        if (closing == tags.end() || !closing->closing) {
            file.fail(opening->at, fmt::format("this <{}> is never closed", first->name));
        }
        add_markup_topic({opening, closing}, topics);
        opening = std::find_if(closing + 1, tags.end(), is_bound);
    }
}

}  // namespace mpindex
