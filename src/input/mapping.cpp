#include "input/mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "input/key_names.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

using Json = nlohmann::json;

/// Calls `visit` with the name and the member of each option that an index records. The encoding is not among them,
/// since a file in another would then be misread without any sign.
template <class Options, class Visit>
void each_recorded_option(Options& options, Visit visit) {
    visit("format", options.format);
    visit("id_field", options.id_field);
    visit("text_fields", options.text_fields);
    visit("record_tag", options.record_tag);
    visit("header", options.header);
    visit("quotes", options.quotes);
}

template <class Value>
void put_option(Json& object, const char* name, const Value& value) {
    if (value == Value()) return;
    if constexpr (requires { *value; }) {
        object[name] = *value;
    } else {
        object[name] = value;
    }
}

template <class Value>
void inherit_option(const Json& recorded, Value& value) {
    if (value != Value()) return;
    if constexpr (requires { *value; }) {
        value = recorded.get<typename Value::value_type>();
    } else {
        recorded.get_to(value);
    }
}

void inherit(Json recorded, Mapping& mapping) {
    each_recorded_option(mapping.options, [&](const char* name, auto& value) {
        if (recorded.contains(name)) inherit_option(recorded[name], value);
        recorded.erase(name);
    });
    const Json formats = recorded.value("formats", Json::object());
    for (const auto& [name, keys] : formats.items()) {
        const auto list = [&keys = keys](const char* role) { return keys.value(role, std::vector<std::string>()); };
        mapping.set({format_named(name), false, list("id"), list("text"), list("left_out")});
    }
    recorded.erase("formats");
    if (!recorded.empty()) throw UsageError(fmt::format("unknown key '{}'", printable(recorded.begin().key())));
}

std::string dumped(const Json& object) {
    return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

const KeyChoice& Mapping::choice_for(Format format) const {
    static const KeyChoice undecided;
    const auto found = std::ranges::find(choices, format, &KeyChoice::format);
    return found == choices.end() ? undecided : *found;
}

void Mapping::set(KeyChoice choice) {
    std::erase_if(choices, [&](const KeyChoice& old) { return old.format == choice.format; });
    choices.push_back(std::move(choice));
}

Mapping begin_mapping(const InputOptions& options, const MappedIndex& index) {
    const std::string& recorded = index.recorded_mapping;
    (void)format_named(options.format);
    check_key_options(options);
    Mapping mapping{options};
    if (recorded.empty()) return mapping;
    try {
        inherit(Json::parse(recorded), mapping);
        (void)format_named(mapping.options.format);
    } catch (const std::exception& error) {
        throw Error(
            fmt::format("this release does not understand the mapping that the index records ({}); add to it "
                        "with the release that built it",
                        error.what()));
    }
    mapping.inherits_format = mapping.options.format != options.format;
    mapping.inherits_text = mapping.options.text_fields != options.text_fields;
    return mapping;
}

std::string record_mapping(const Mapping& mapping, const std::string& recorded) {
    Json object = recorded.empty() ? Json::object() : Json::parse(recorded);
    if (recorded.empty()) {
        InputOptions options = mapping.options;
        if (format_named(options.format) == Format::automatic) options.format.clear();
        each_recorded_option(options, [&](const char* name, const auto& value) { put_option(object, name, value); });
    }
    for (const KeyChoice& choice : mapping.choices) {
        Json keys = Json::object();
        put_option(keys, "id", choice.ids);
        put_option(keys, "text", choice.text);
        put_option(keys, "left_out", choice.left_out);
        object["formats"].emplace(name_of(choice.format), std::move(keys));
    }
    return dumped(object);
}

std::string shaping_text(const Mapping& mapping) {
    Mapping shaping{mapping.options};
    for (const KeyChoice& choice : mapping.choices) shaping.set({choice.format, true, choice.ids, choice.text});
    return record_mapping(shaping, "");
}

}  // namespace mpindex
