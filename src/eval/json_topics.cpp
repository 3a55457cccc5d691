#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include "base/text.hpp"
#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

using JsonValue = simdjson::dom::element;

std::optional<std::string> json_scalar_text(JsonValue value) {
    if (std::string_view text; value.get(text) == simdjson::SUCCESS) return std::string(text);
    if (value.is_null()) return "";
    if (value.is_number()) return simdjson::minify(value);
    return std::nullopt;
}

void add_json_topic(const TextTable& file, const char* at, JsonValue value, TopicCollector& topics) {
    simdjson::dom::object object;
    if (value.get(object) != simdjson::SUCCESS) file.fail(at, "a topic must be a JSON object");
    Cells keys;
    std::vector<JsonValue> values;
    for (const auto member : object) {
        keys.push_back(member.key);
        values.push_back(member.value);
    }
    const auto text_of = [&](std::size_t place) {
        auto text = json_scalar_text(values[place]);
        if (!text) file.fail(at, fmt::format("the value of '{}' is not text", printable(keys[place])));
        return std::move(*text);
    };
    const auto id = find_name(keys, topic_id_names);
    if (!id)
        file.fail(at, printable(fmt::format("the topic has no _id, id or qid, only {}; rename its id",
                                            fmt::join(keys, ", "))));
    std::vector<std::string> texts;
    for (const std::size_t place : topics.choose(at, keys)) texts.push_back(text_of(place));
    topics.add(at, text_of(*id), texts);
}

/// Removes the text of one object, with all that it nests, from the front of `rest`.
std::string_view take_json_object(std::string_view& rest) {
    std::size_t size = 0;
    std::size_t depth = 0;
    for (bool in_string = false; size < rest.size() && (size == 0 || depth > 0); ++size) {
        if (rest[size] == '"') in_string = !in_string;
        if (in_string && rest[size] == '\\') {
            ++size;
        } else if (!in_string) {
            depth += static_cast<std::size_t>((rest[size] == '{') - (rest[size] == '}'));
        }
    }
    const std::string_view object = rest.substr(0, size);
    rest.remove_prefix(object.size());
    return object;
}

}  // namespace

// The objects are parsed one by one, in an array too, so that an error can name its line.
void read_json_topics(const TextTable& file, TopicCollector& topics) {
    std::string_view rest = ascii::trim(file.text());
    if (rest.starts_with('[')) {
        if (!rest.ends_with(']')) file.fail(&rest.back(), "the JSON array is never closed");
        rest = rest.substr(1, rest.size() - 2);
    }
    simdjson::dom::parser parser;
    while (!(rest = ascii::without_bom(ascii::trim_front(rest))).empty()) {
        if (!rest.starts_with('{')) file.fail(rest.data(), "a topic must be a JSON object");
        const std::string_view object = take_json_object(rest);
        JsonValue value;
        if (const auto error = parser.parse(object.data(), object.size()).get(value)) {
            file.fail(object.data(), fmt::format("this is not valid JSON: {}", simdjson::error_message(error)));
        }
        add_json_topic(file, object.data(), value, topics);
        if ((rest = ascii::trim_front(rest)).starts_with(',')) rest.remove_prefix(1);
    }
}

}  // namespace mpindex
