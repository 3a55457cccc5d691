#include "input/key_names.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

struct NamedKey {
    std::string name;
    std::string_view option;
    SkipReason if_absent;
};

std::vector<NamedKey> named_keys(const InputOptions& options) {
    std::vector<NamedKey> keys;
    for (const std::string& name : id_keys_of(options)) keys.push_back({name, "--id-field", reasons::bad_id});
    for (const std::string& name : options.text_fields) keys.push_back({name, "--text-field", reasons::no_text});
    return keys;
}

}  // namespace

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view one) { return ascii::same(one, name); });
}

bool is_among(std::string_view name, std::span<const std::string> names) {
    return std::ranges::any_of(names, [&](std::string_view one) { return ascii::same(one, name); });
}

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

bool is_named(std::string_view name, const InputOptions& options) {
    return std::ranges::any_of(named_keys(options), [&](const NamedKey& key) { return ascii::same(key.name, name); });
}

bool is_text_name(std::string_view name, const InputOptions& options) {
    return options.text_fields.empty() ? is_among(name, known_text_keys) : is_among(name, options.text_fields);
}

bool sounds_like_id(std::string_view name) {
    std::size_t start = name.find_last_of("_-. @") + 1;
    for (std::size_t i = start + 1; i < name.size(); ++i) {
        const bool starts_word = ascii::lower(name[i]) != name[i] && ascii::lower(name[i - 1]) == name[i - 1];
        if (starts_word) start = i;
    }
    return ascii::is_one_of(name.substr(start), {"id", "uid", "uuid", "guid", "identifier", "pmid"}) ||
           is_among(name, known_id_keys);
}

bool is_misspelling(std::string_view one, std::string_view other) {
    constexpr std::size_t shortest = 4;  // HL and HT are two tags
    if (one.size() < other.size()) std::swap(one, other);
    if (one.size() < shortest) return false;
    while (!other.empty() && ascii::lower(one.front()) == ascii::lower(other.front())) {
        one.remove_prefix(1);
        other.remove_prefix(1);
    }
    while (!other.empty() && ascii::lower(one.back()) == ascii::lower(other.back())) {
        one.remove_suffix(1);
        other.remove_suffix(1);
    }
    if (one.size() == 1) return !ascii::is_digit(one[0]);
    return one.size() == 2 && ascii::same(std::string{one[1], one[0]}, other);
}

std::optional<std::size_t> column_numbered(std::string_view name) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (error != std::errc() || end != name.data() + name.size() || number == 0) return std::nullopt;
    return number - 1;
}

std::string quoted_names(std::span<const std::string> names) {
    constexpr std::size_t most = 30;
    std::string list = names.empty() ? "none" : "";
    for (const std::string& name : names.first(std::min(names.size(), most))) {
        list += fmt::format("{}'{}'", list.empty() ? "" : ", ", printable(name.substr(0, 60)));
    }
    return names.size() > most ? list + ", ..." : list;
}

void check_columns(std::span<const std::string> names, const InputOptions& options) {
    for (const NamedKey& key : named_keys(options)) {
        const std::optional<std::size_t> number = column_numbered(key.name);
        if (names.empty() && !number) {
            throw BadInput(key.if_absent,
                           fmt::format("there is no header with a column '{}'; give the column's number", key.name));
        }
        if (names.empty() || is_among(key.name, names) || (number && *number < names.size())) continue;
        throw BadInput(key.if_absent, fmt::format("there is no column '{}', which {} names; the columns are {}",
                                                  key.name, key.option, quoted_names(names)));
    }
    const auto gives_text = [](const std::string& name) { return is_text_name(name, {}) && !ascii::same(name, "url"); };
    if (!names.empty() && options.text_fields.empty() && std::ranges::none_of(names, gives_text)) {
        throw BadInput(reasons::no_text, fmt::format("no text field among the columns {}; name one with --text-field",
                                                     quoted_names(names)));
    }
}

void check_key_options(const InputOptions& options) {
    for (const NamedKey& key : named_keys(options)) {
        if (key.name.empty()) throw UsageError(fmt::format("{} has an empty name", key.option));
    }
}

}  // namespace mpindex
