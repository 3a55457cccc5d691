#include "mpindex/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// What would end a field's name in a query, or in a list of options.
bool is_spellable(std::string_view name) {
    const auto ends_a_name = [](unsigned char byte) {
        return byte <= ' ' ||
               std::string_view("\"()*,/:=?[\\]^{}~\x7F").find(static_cast<char>(byte)) != std::string_view::npos;
    };
    return !name.empty() && name[0] != '+' && name[0] != '-' && std::ranges::none_of(name, ends_a_name);
}

}  // namespace

Schema::Schema(std::vector<Field> fields) : fields_(std::move(fields)) {
    if (fields_.size() > max_fields) {
        throw UsageError(fmt::format("an index can have {} fields, not {}", max_fields, fields_.size()));
    }
    std::ranges::stable_sort(fields_, {}, [](const Field& field) { return std::min(field.kind, FieldKind::number); });
    for (const Field& field : fields_) {
        if (!is_spellable(field.name)) {
            throw UsageError(fmt::format("a query could not spell the field name \"{}\"; give it another, as NAME=KEY",
                                         printable(field.name)));
        }
        if (std::ranges::count(fields_, field.name, &Field::name) > 1) {
            throw UsageError(fmt::format("two fields are named {}; give one another name, as NAME=KEY", field.name));
        }
    }
    const auto count = [&](FieldKind kind) {
        return static_cast<std::uint32_t>(std::ranges::count(fields_, kind, &Field::kind));
    };
    texts_ = count(FieldKind::text) + count(FieldKind::weights);
    keywords_ = count(FieldKind::keyword);
    if (texts_ == 0 || (texts_ > 1 && count(FieldKind::weights) > 0)) {
        throw UsageError("an index has text fields, or else one field of weights; give --field or --vector-field");
    }
}

std::optional<std::uint32_t> Schema::find(std::string_view name) const {
    const auto found = std::ranges::find(fields_, name, &Field::name);
    if (found == fields_.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - fields_.begin());
}

std::uint32_t Schema::number_of(std::string_view name) const {
    if (const auto number = find(name)) return *number;
    throw UsageError(fmt::format("the index has no field \"{}\"; its fields are {}", printable(name), describe()));
}

std::string Schema::describe() const {
    std::string text;
    for (const Field& field : fields_) {
        text += (text.empty() ? "" : ", ") + field.name;
        if (field.kind != FieldKind::text) text += fmt::format(" ({})", name_of(field.kind));
    }
    return text;
}

std::string_view name_of(FieldKind kind) {
    constexpr std::array names{"text", "weights", "keyword", "number", "date"};
    return names[static_cast<std::size_t>(kind)];
}

}  // namespace mpindex
