// TREC topics are SGML whose fields are seldom closed, so no XML parser reads them. The same scan serves for XML.

#include <fmt/core.h>

#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/entities.hpp"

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

bool is_label(std::string_view text) {
    return ascii::is_one_of(ascii::trim(text), {"Number", "Topic", "Description", "Narrative", "Summary", "Domain",
                                                "Concept(s)", "Factor(s)", "Definition(s)", "Nationality"});
}

/// Where the colon is missing, the label must be the field's own, and have the tag's line to itself.
std::string_view without_label(const Tag& tag) {
    std::string_view rest = tag.text;
    if (rest.find(':') != ascii::npos && is_label(ascii::take_until(rest, ':'))) return ascii::trim(rest);
    rest = tag.text;
    const bool is_number = ascii::same(tag.name, "num");
    if (is_number) rest = ascii::trim_front(rest);
    const std::string_view first = ascii::trim(ascii::take_until(rest, is_number ? ' ' : '\n'));
    const bool is_own = ascii::starts(first, ascii::same(tag.name, "smry") ? "Summary" : tag.name);
    return ascii::trim(is_label(first) && is_own ? rest : tag.text);
}

/// The text of every field called `name`: up to its closing tag if it has one, and else up to the next tag. A dotted
/// name goes into closed fields. Nothing if there is no such field.
std::optional<std::string> field_text(std::span<const Tag> tags, std::string_view name) {
    const auto has_name = [&](const Tag& tag) { return ascii::same(tag.name, name); };
    std::string_view inner_name;
    if (std::ranges::none_of(tags, has_name)) name = ascii::take_until(inner_name = name, '.');
    std::optional<std::string> text;
    const auto append = [&](std::string_view part) { (text ? *text : text.emplace()).append(" ").append(part); };
    for (auto tag = tags.begin(); tag != tags.end(); ++tag) {
        if (tag->closing || !has_name(*tag)) continue;
        const auto next = std::find_if(tag + 1, tags.end(), has_name);
        const std::span<const Tag> inside(tag + 1, next != tags.end() && next->closing ? next : tag + 1);
        if (inner_name.empty()) {
            append(without_label(*tag));
            for (const Tag& inner : inside) append(inner.text);
        } else if (const auto inner = field_text(inside, inner_name)) {
            append(*inner);
        }
    }
    return text;
}

/// TREC's topics say "051" or, in the Microblog track, "MB051" where their judgments say 51.
std::string as_in_judgments(std::string_view id) {
    const std::string_view number = id.starts_with("MB") ? id.substr(2) : id;
    if (number.empty() || !std::ranges::all_of(number, ascii::is_digit)) return std::string(id);
    return std::string(number.substr(std::min(number.find_first_not_of('0'), number.size() - 1)));
}

/// `tags` runs from the topic's opening tag to just before its closing one.
void add_markup_topic(std::span<const Tag> tags, TopicCollector& topics) {
    Cells names;
    for (const Tag& tag : tags.subspan(1)) {
        if (!tag.closing) names.push_back(tag.name);
    }
    std::string id(id_attribute(tags.front().attributes).value_or(""));
    if (const auto place = find_name(names, topic_id_names); place && id.empty()) {
        id = std::string(ascii::trim(field_text(tags.subspan(1), names[*place]).value_or("")));
        if (ascii::same(names[*place], "num")) id = as_in_judgments(id);
    }
    for (const std::string& field : topics.fields()) {
        if (field.find('.') != ascii::npos && field_text(tags.subspan(1), field)) names.push_back(field);
    }

    // CACM's queries stand in no field.
    std::string loose = tags.front().text;
    for (const Tag& tag : tags) loose += tag.closing ? ' ' + tag.text : "";
    const std::size_t fields = names.size();
    if (!find_name(names, topic_title_names) && (fields <= 1 || !ascii::trim(loose).empty()))
        names.emplace_back("text");

    std::vector<std::string> texts;
    for (const std::size_t place : topics.choose(tags.front().at, names)) {
        texts.push_back(place < fields ? field_text(tags.subspan(1), names[place]).value_or("") : loose);
    }
    topics.add(tags.front().at, id, texts);
}

}  // namespace

void read_markup_topics(const TextTable& file, TopicCollector& topics) {
    const std::vector<Tag> tags = read_tags(file);
    // In other forms than NTCIR's, <query> is a field, and so comes after its topic's tag.
    const auto first = std::ranges::find_if(
        tags, [](const Tag& tag) { return ascii::is_one_of(tag.name, {"top", "topic", "doc", "query"}); });
    if (first == tags.end()) file.fail("the file holds no <top>, <topic>, <query> or <DOC>");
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
