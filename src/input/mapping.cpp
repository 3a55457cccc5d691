#include "input/mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "input/key_options.hpp"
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
    visit("fields", options.fields);
    visit("keywords", options.keywords);
    visit("numbers", options.numbers);
    visit("dates", options.dates);
    visit("vector_field", options.vector_field);
    visit("scale", options.scale);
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

Mapping inherited(const InputOptions& options, const std::string& recorded) {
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
    return mapping;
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

double recorded_scale(const std::string& recorded) {
    return inherited({}, recorded).options.scale;
}

Mapping begin_mapping(const InputOptions& options, const MappedIndex& index) {
    (void)format_named(options.format);
    Mapping mapping = inherited(options, index.recorded_mapping);
    mapping.inherits_format = mapping.options.format != options.format;
    mapping.inherits_text = names_text(mapping.options) && !names_text(options);
    const InputOptions recorded = inherited({}, index.recorded_mapping).options;
    for (const NamedKey& named : named_keys(recorded)) mapping.indexed_keys.push_back(named.key);
    check_key_options(mapping.options);
    if (recorded.scale > 0 && mapping.options.scale != recorded.scale) {
        throw UsageError(fmt::format(
            "the index's weights have --scale {}, and others would not compare; leave out --scale", recorded.scale));
    }
    const Schema schema = schema_of(mapping.options);
    if (index.settings == nullptr) return mapping;
    if (schema != index.settings->schema) {
        throw UsageError(
            fmt::format("the index has the fields {}, but these options give {}; give the same fields in "
                        "the same order, with NAME=KEY where a key differs",
                        index.settings->schema.describe(), schema.describe()));
    }
    mapping.stores_records = index.settings->store_records;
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
    for (const KeyChoice& choice : mapping.choices) {
        if (!choice.ids.empty() || !choice.text.empty()) shaping.set({choice.format, true, choice.ids, choice.text});
    }
    return record_mapping(shaping, "");
}

}  // namespace mpindex
