#include "input/field_names.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::array<std::string_view, 5> usual_ids{"id", "_id", "pid", "docid", "docno"};
constexpr std::array<std::string_view, 7> usual_texts{"title", "headings", "abstract", "text",
                                                      "body",  "segment",  "passage"};

template <class Names>
std::uint32_t position_of(std::string_view name, const Names& names) {
    const auto found =
        std::find_if(names.begin(), names.end(), [&](const auto& one) { return ascii::same(one, name); });
    return found == names.end() ? Columns::none : static_cast<std::uint32_t>(found - names.begin());
}

std::uint32_t column_numbered(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && number > 0 ? number - 1 : Columns::none;
}

std::string list_of(std::span<const std::string> names) {
    constexpr std::size_t most = 30;
    std::string list = names.empty() ? "none" : "";
    for (const std::string& name : names.first(std::min(names.size(), most))) {
        list += fmt::format("{}'{}'", list.empty() ? "" : ", ", printable(name.substr(0, 60)));
    }
    return names.size() > most ? list + ", ..." : list;
}

}  // namespace

bool is_id_name(std::string_view name, const InputOptions& options) {
    return options.id_field.empty() ? position_of(name, usual_ids) != Columns::none
                                    : ascii::same(name, options.id_field);
}

bool is_text_name(std::string_view name, const InputOptions& options) {
    if (!options.text_fields.empty()) return position_of(name, options.text_fields) != Columns::none;
    return ascii::is_one_of(name, {"contents", "url"}) || position_of(name, usual_texts) != Columns::none;
}

Columns choose_columns(std::span<const std::string> names, FieldKind kind, const InputOptions& options) {
    const std::string_view noun = kind == FieldKind::key ? "key" : "column";
    const auto has = [&](std::string_view name) { return position_of(name, names) != Columns::none; };
    const auto locate = [&](std::string_view name) {
        const auto exact = static_cast<std::uint32_t>(std::find(names.begin(), names.end(), name) - names.begin());
        if (exact < names.size()) return exact;
        if (kind == FieldKind::column && column_numbered(name) < names.size()) return column_numbered(name);
        return position_of(name, names);
    };
    Columns columns;
    const auto add_text = [&](std::string_view name) {
        const std::uint32_t first = locate(name);
        for (std::uint32_t i = first; i < names.size(); ++i) {
            if (i == first || names[i] == names[first]) columns.text.push_back(i);
        }
        return first != Columns::none;
    };

    if (options.id_field.empty()) {
        for (const std::string_view name : usual_ids) {
            if (columns.id == Columns::none) columns.id = locate(name);
        }
    } else if ((columns.id = locate(options.id_field)) == Columns::none) {
        throw BadInput(reasons::bad_id, fmt::format("there is no {0} '{1}', which --id-field names; the {0}s are {2}",
                                                    noun, options.id_field, list_of(names)));
    }

    for (const std::string& name : options.text_fields) {
        // One record may lack a key, but a table that lacks a column lacks it throughout.
        if (!add_text(name) && kind == FieldKind::column) {
            throw BadInput(reasons::no_text,
                           fmt::format("there is no column '{}', which --text-field names; the columns are {}", name,
                                       list_of(names)));
        }
    }
    if (options.text_fields.empty() && !add_text("contents")) {
        const bool is_ms_marco = has("docid") && (has("body") || has("segment"));
        if (is_ms_marco) add_text("url");
        for (const std::string_view name : usual_texts) add_text(name);
    }
    if (columns.text.empty()) {
        throw BadInput(reasons::no_text,
                       fmt::format("no text field among the {}s {}; name one with --text-field", noun, list_of(names)));
    }
    return columns;
}

Columns choose_numbered_columns(const InputOptions& options) {
    const auto number_of = [](const std::string& name, SkipReason reason) {
        if (column_numbered(name) != Columns::none) return column_numbered(name);
        throw BadInput(reason, fmt::format("there is no header with a column '{}'; give the column's number", name));
    };
    Columns columns;
    columns.id = options.id_field.empty() ? 0 : number_of(options.id_field, reasons::bad_id);
    for (const std::string& name : options.text_fields) columns.text.push_back(number_of(name, reasons::no_text));
    return columns;
}

}  // namespace mpindex
