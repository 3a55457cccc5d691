#include <fmt/core.h>
#include <simdjson.h>

#include "base/text.hpp"
#include "eval/text_frames.hpp"
#include "eval/topic_forms.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/json_framer.hpp"

namespace mpindex {
namespace {

using JsonValue = simdjson::dom::element;

std::optional<std::string> json_scalar_text(JsonValue value) {
    if (std::string_view text; value.get(text) == simdjson::SUCCESS) return std::string(text);
    if (value.is_null()) return "";
    if (value.is_number()) return simdjson::minify(value);
    return std::nullopt;
}

/// Adds the values that the dotted `path` leads to, through objects and lists.
void find_json_values(JsonValue value, std::string_view path, std::vector<JsonValue>& found) {
    if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
        for (const JsonValue element : list) find_json_values(element, path, found);
    } else if (path.empty()) {
        found.push_back(value);
    } else if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
        for (const auto member : object) {
            const std::size_t size = member.key.size();
            if (!path.starts_with(member.key) || (size < path.size() && path[size] != '.')) continue;
            find_json_values(member.value, path.substr(std::min(size + 1, path.size())), found);
        }
    }
}

void add_json_topic(const TextTable& file, const char* at, JsonValue value, TopicCollector& topics) {
    simdjson::dom::object object;
    if (value.get(object) != simdjson::SUCCESS) file.fail(at, "a topic must be a JSON object");
    Cells keys;
    for (const auto member : object) keys.push_back(member.key);
    const auto values_of = [&](std::string_view key) {
        std::vector<JsonValue> values;
        find_json_values(value, key, values);
        return values;
    };
    const auto text_of = [&](std::string_view key) {
        std::string text;
        for (const JsonValue part : values_of(key)) {
            const auto words = json_scalar_text(part);
            if (!words) {
                file.fail(at, fmt::format("the value of '{0}' is not text; a key inside it is named as {0}.KEY",
                                          printable(key)));
            }
            text += ' ' + *words;
        }
        return text;
    };

    std::optional<std::string> id;
    if (const auto place = topics.find_id(at, keys)) id = text_of(keys[*place]);
    for (const std::string& field : topics.fields()) {
        if (field.find('.') != ascii::npos && !values_of(field).empty()) keys.push_back(field);
    }
    std::vector<std::string> texts;
    for (const std::size_t place : topics.choose(at, keys)) texts.push_back(text_of(keys[place]));
    topics.add(at, id, texts);
}

}  // namespace

// The objects are parsed one by one, in an array too, so that an error can name its line.
void read_json_topics(const TextTable& file, TopicCollector& topics) {
    simdjson::dom::parser parser;
    TextFrames frames(file.text(), json_value_framer());
    for (Frame frame; (frame = frames.next()) != Frame::end;) {
        const std::string_view object = frames.text();
        if (frame == Frame::filler) continue;
        if (frame == Frame::unclosed_array)
            file.fail(&ascii::trim(file.text()).back(), "the JSON array is never closed");
        if (frame == Frame::not_json_object) file.fail(object.data(), "a topic must be a JSON object");
        JsonValue value;
        if (const auto error = parser.parse(object.data(), object.size()).get(value)) {
            file.fail(object.data(), fmt::format("this is not valid JSON: {}", simdjson::error_message(error)));
        }
        add_json_topic(file, object.data(), value, topics);
    }
}

}  // namespace mpindex
