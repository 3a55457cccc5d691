#include "input/key_options.hpp"

#include <fmt/core.h>

#include <cmath>

#include "input/key_names.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

std::vector<std::string> id_keys_of(const InputOptions& options) {
    if (options.id_field.empty() || options.id_field == no_id_key) return {};
    std::vector<std::string> keys(1);
    for (const char c : options.id_field) {
        if (c == ',') {
            keys.emplace_back();
        } else {
            keys.back() += c;
        }
    }
    return keys;
}

NamedKey named_field(std::string_view spelling, KeyRole role, std::string_view option) {
    const std::size_t equals = spelling.find('=');
    return {std::string(spelling.substr(equals + 1)), role, option, std::string(spelling.substr(0, equals))};
}

/// Appends keys whose fields are numbered together. Texts and keywords can have several keys each.
void append_fields(std::vector<NamedKey> keys, std::vector<NamedKey>& all) {
    std::uint32_t fields = 0;
    for (auto key = keys.begin(); key != keys.end(); ++key) {
        const bool may_join = key->role == KeyRole::text || key->role == KeyRole::keyword;
        const auto first = may_join ? std::ranges::find(keys.begin(), key, key->field, &NamedKey::field) : key;
        key->place = first == key ? fields++ : first->place;
    }
    std::ranges::stable_sort(keys, {}, &NamedKey::place);
    all.insert(all.end(), keys.begin(), keys.end());
}

FieldKind field_kind_of(KeyRole role) {
    constexpr std::array kinds{FieldKind::text, FieldKind::weights, FieldKind::keyword, FieldKind::number,
                               FieldKind::date};
    return kinds.at(static_cast<std::size_t>(role) - static_cast<std::size_t>(KeyRole::text));
}

}  // namespace

std::vector<NamedKey> named_keys(const InputOptions& options) {
    std::vector<NamedKey> all;
    std::vector<NamedKey> group;
    const auto add = [&](std::span<const std::string> spellings, KeyRole role, std::string_view option) {
        for (const std::string& spelling : spellings) group.push_back(named_field(spelling, role, option));
    };
    for (const std::string& key : id_keys_of(options)) all.push_back({key, KeyRole::id, "--id-field"});
    for (const std::string& key : options.text_fields)
        group.push_back({key, KeyRole::text, "--text-field", Schema()[0].name});
    add(options.fields, KeyRole::text, "--field");
    append_fields(std::exchange(group, {}), all);
    if (!options.vector_field.empty())
        all.push_back(named_field(options.vector_field, KeyRole::weights, "--vector-field"));
    add(options.keywords, KeyRole::keyword, "--keyword");
    append_fields(std::exchange(group, {}), all);
    add(options.numbers, KeyRole::number, "--number");
    add(options.dates, KeyRole::date, "--date");
    append_fields(std::move(group), all);
    return all;
}

std::vector<std::string> keys_with_role(KeyRole role, const InputOptions& options) {
    std::vector<std::string> keys;
    for (const NamedKey& named : named_keys(options)) {
        if (named.role == role) keys.push_back(named.key);
    }
    return keys;
}

Schema schema_of(const InputOptions& options) {
    const bool has_weights = !options.vector_field.empty();
    if (has_weights && !options.fields.empty()) {
        throw UsageError(
            "with --vector-field the text is only stored, so name it with --text-field and not with --field");
    }
    std::vector<Field> fields;
    if (!has_weights && !names_text(options)) fields = Schema().fields();
    const NamedKey* last = nullptr;
    const std::vector<NamedKey> keys = named_keys(options);
    for (const NamedKey& key : keys) {
        if (key.role == KeyRole::id || (has_weights && key.role == KeyRole::text)) continue;
        if (last == nullptr || last->role != key.role || last->place != key.place) {
            fields.push_back({key.field, field_kind_of(key.role)});
        }
        last = &key;
    }
    return Schema(std::move(fields));
}

bool is_named(std::string_view name, const InputOptions& options) {
    return std::ranges::any_of(named_keys(options),
                               [&](const NamedKey& named) { return ascii::same(named.key, name); });
}

bool is_text_name(std::string_view name, const InputOptions& options) {
    for (const NamedKey& named : named_keys(options)) {
        if (named.role != KeyRole::text && named.role != KeyRole::weights) continue;
        if (ascii::same(named.key, name) || ascii::same(named.key.substr(0, named.key.find('.')), name)) return true;
    }
    return !names_text(options) && is_among(name, known_text_keys);
}

void check_columns(std::span<const std::string> names, const InputOptions& options) {
    for (const NamedKey& named : named_keys(options)) {
        if (named.role >= KeyRole::keyword) continue;
        const SkipReason reason = named.role == KeyRole::id     ? reasons::bad_id
                                  : named.role == KeyRole::text ? reasons::no_text
                                                                : reasons::wrong_format;
        const std::optional<std::size_t> number = column_numbered(named.key);
        if (names.empty() && !number) {
            throw BadInput(reason,
                           fmt::format("there is no header with a column '{}'; give the column's number", named.key));
        }
        if (names.empty() || is_among(named.key, names) || (number && *number < names.size())) continue;
        if (named.role == KeyRole::weights && is_among(named.key + ".key", names)) continue;
        throw BadInput(reason, fmt::format("there is no column '{}', which {} names; the columns are {}", named.key,
                                           named.option, quoted_names(names)));
    }
    const auto gives_text = [](const std::string& name) {
        return is_among(name, std::span(known_text_keys).subspan(1));
    };
    if (names.empty() || names_text(options) || !options.vector_field.empty() || std::ranges::any_of(names, gives_text))
        return;
    const bool has_vector = is_among("vector", names) || is_among("vector.key", names);
    throw BadInput(reasons::no_text,
                   fmt::format("no text field among the columns {}; name one with --text-field{}", quoted_names(names),
                               has_vector ? ", or give --vector-field vector" : ""));
}

void check_key_options(const InputOptions& options) {
    for (const NamedKey& named : named_keys(options)) {
        if (named.key.empty()) throw UsageError(fmt::format("{} has an empty name", named.option));
    }
    if (!std::isfinite(options.scale) || options.scale < 0) throw UsageError("--scale must be a number above 0");
    if (options.scale > 0 && options.vector_field.empty()) throw UsageError("--scale needs --vector-field");
}

}  // namespace mpindex
