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

/// Nothing unless `value` is an object of numbers.
std::optional<TermWeights> json_weights(const TextTable& file, const char* at, JsonValue value) {
    // Encoders leave weights just above 0, which no score could show and no query may have.
    constexpr double least_weight = 1e-6;
    simdjson::dom::object object;
    if (value.get(object) != simdjson::SUCCESS) return std::nullopt;
    TermWeights weights;
    for (const auto member : object) {
        double weight = 0;
        if (member.value.get(weight) != simdjson::SUCCESS) return std::nullopt;
        if (weight < 0 || weight > 1 / least_weight) {
            file.fail(at, fmt::format("the weight of '{}' must be between 0 and 1000000, not {}", printable(member.key),
                                      weight));
        }
        if (weight > least_weight) weights.emplace_back(member.key, static_cast<float>(weight));
    }
    return weights;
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
            text += text.empty() || words->empty() ? *words : ' ' + *words;
        }
        return text;
    };

    std::optional<std::string> id;
    if (const auto place = topics.find_id(at, keys)) id = text_of(keys[*place]);
    for (const std::string& field : topics.fields()) {
        if (field.find('.') != ascii::npos && !values_of(field).empty()) keys.push_back(field);
    }
    const auto weights_of = [&](std::string_view key) {
        const std::vector<JsonValue> values = values_of(key);
        return values.size() == 1 ? json_weights(file, at, values[0]) : std::nullopt;
    };

    std::vector<std::string> texts;
    std::optional<TermWeights> vector;
    if (topics.fields() == std::vector<std::string>{""} && value["vector"].is_object()) {
        vector = weights_of("vector");
        if (!vector) file.fail(at, "the topic's vector must give a number for each term");
    }
    if (!vector || find_name(keys, topic_title_names)) {
        const std::vector<std::size_t> chosen = topics.choose(at, keys);
        // A field that is chosen alone may itself be a vector.
        std::optional<TermWeights> named = chosen.size() == 1 ? weights_of(keys[chosen[0]]) : std::nullopt;
        if (named) return topics.add(at, id, {}, std::move(named));
        for (const std::size_t place : chosen) texts.push_back(text_of(keys[place]));
    }
    topics.add(at, id, texts, std::move(vector));
}

}  // namespace

// The objects are parsed one by one, in an array too, so that an error can name its line.
void read_json_topics(const TextTable& file, TopicCollector& topics) {
    topics.keep_white_space();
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
