#include "input/key_use.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/key_names.hpp"
#include "input/key_survey.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::string_view key_tally_prefix = "keys/";

using KeyCounts = std::vector<std::pair<std::string, std::uint64_t>>;

/// The tallies of one format.
class KeyUse {
public:
    KeyUse(Format format, const Tallies& tallies) : format_(format), tallies_(tallies) {}

    /// The largest first.
    [[nodiscard]] KeyCounts counts(KeyRole role) const {
        const std::string prefix = key_tally(format_, role, "");
        KeyCounts found;
        for (auto at = tallies_.lower_bound(prefix); at != tallies_.end() && at->first.starts_with(prefix); ++at) {
            found.emplace_back(at->first.substr(prefix.size()), at->second);
        }
        std::ranges::stable_sort(found, std::greater(), [](const auto& key) { return key.second; });
        return found;
    }

    [[nodiscard]] std::uint64_t total(KeyRole role) const {
        std::uint64_t sum = 0;
        for (const auto& [name, count] : counts(role)) sum += count;
        return sum;
    }

    /// Those of `order` first.
    template <class Names>
    [[nodiscard]] std::vector<std::string> names(KeyRole role, const Names& order) const {
        std::vector<std::string> found;
        for (const auto& [name, count] : counts(role)) {
            if (!name.empty()) found.push_back(name);
        }
        std::ranges::stable_sort(found, {}, [&](const std::string& name) { return std::ranges::find(order, name); });
        return found;
    }

    [[nodiscard]] std::vector<std::string> ids(const InputOptions& options) const {
        return options.id_field.empty() ? names(KeyRole::id, known_id_keys) : names(KeyRole::id, id_keys_of(options));
    }

    [[nodiscard]] std::vector<std::string> text(const InputOptions& options) const {
        return options.text_fields.empty() ? names(KeyRole::text, known_text_keys)
                                           : names(KeyRole::text, options.text_fields);
    }

    [[nodiscard]] std::vector<std::string> left_out() const {
        std::vector<std::string> found = names(KeyRole::left_out, std::vector<std::string>());
        found.resize(std::min(found.size(), most_keys));
        return found;
    }

private:
    Format format_;
    const Tallies& tallies_;
};

std::string left_out_text(const KeyUse& use) {
    constexpr std::size_t most_shown = 20;
    const auto all =
        static_cast<double>(use.total(KeyRole::id) + use.total(KeyRole::text) + use.total(KeyRole::left_out));
    std::vector<std::string> parts;
    const auto add = [&](std::string_view name, std::uint64_t bytes) {
        const double percent = 100 * static_cast<double>(bytes) / all;
        parts.push_back(percent < 1 ? fmt::format("{} (<1%)", name) : fmt::format("{} ({:.0f}%)", name, percent));
    };
    std::uint64_t others = 0;
    for (const auto& [name, bytes] : use.counts(KeyRole::left_out)) {
        if (name.empty() || parts.size() == most_shown) {
            others += bytes;
        } else {
            add(printable(name), bytes);
        }
    }
    if (others > 0) add("other keys", others);
    return fmt::to_string(fmt::join(parts, ", "));
}

std::string joined_names(std::vector<std::string> names, std::string_view joint) {
    for (std::string& name : names) name = column_numbered(name) ? "column " + name : printable(name);
    return fmt::to_string(fmt::join(names, joint));
}

/// Where the id and the text come from when no key is involved.
KeyDescription built_in_description(Format format) {
    switch (format) {
        case Format::lines:
            return {"the line's first word", "the line"};
        case Format::trec:
        case Format::trecweb:
            return {"DOCNO", format == Format::trec ? "all other tags" : "the page"};
        case Format::warc:
            return {"the record's header", "the page"};
        case Format::xml:
            return {"", "all other tags"};
        default:
            return {"the file's path", "the whole file"};
    }
}

std::vector<Format> formats_in(const Tallies& tallies) {
    std::vector<Format> formats;
    for (std::size_t i = 0; i < format_names.size(); ++i) {
        const auto format = static_cast<Format>(i);
        if (tallies.contains(key_tally(format, KeyRole::documents, ""))) formats.push_back(format);
    }
    return formats;
}

void refuse_late_doubt(Format format, const KeyUse& use, const InputOptions& options, std::uint64_t tokens) {
    const auto refuse = [&](const std::string& cause) {
        throw Error(fmt::format("in the {} records as a whole, {}", name_of(format), cause));
    };
    for (const auto& [name, words] : use.counts(KeyRole::surplus)) {
        if (words > tokens) refuse(text_doubt(name, use.text(options)));
    }
    // Two pipes are sampled apart.
    const std::vector<std::string> ids = use.ids(options);
    if (!ids.empty() && use.total(KeyRole::numbered) > 0) {
        refuse(fmt::format("only some have the id {}; give --id-field none to number them all", quoted_names(ids)));
    }
}

/// One list of tags serves many TREC collections, and a table has been checked by its header.
void refuse_absent_keys(const InputOptions& options, const Tallies& tallies) {
    std::vector<std::string> found;
    std::vector<std::string> others;
    bool is_strict = false;
    for (const Format format : formats_in(tallies)) {
        const KeyUse use(format, tallies);
        is_strict |= format == Format::jsonl || format == Format::xml;
        std::ranges::copy(use.text(options), std::back_inserter(found));
        std::ranges::copy(use.left_out(), std::back_inserter(others));
    }
    for (const std::string& name : options.text_fields) {
        if (!is_strict || is_among(name, found)) continue;
        throw Error(fmt::format("no record has the key '{}', which --text-field names; the keys left out are {}",
                                printable(name), quoted_names(others)));
    }
}

}  // namespace

std::string key_tally(Format format, KeyRole role, std::string_view key) {
    constexpr std::array roles{"id", "text", "left_out", "surplus", "documents", "numbered"};
    return fmt::format("{}{}/{}/{}", key_tally_prefix, name_of(format), roles.at(static_cast<std::size_t>(role)), key);
}

void drop_key_tallies(Tallies& tallies) {
    std::erase_if(tallies, [](const auto& tally) { return tally.first.starts_with(key_tally_prefix); });
}

KeyDescription describe_keys(Format format, const InputOptions& options, const Tallies& tallies) {
    const KeyUse use(format, tallies);
    KeyDescription description = built_in_description(format);
    if (const std::vector<std::string> ids = use.ids(options); !ids.empty()) {
        description.id = joined_names(ids, options.id_field.empty() ? " or " : "/");
    } else if (use.total(KeyRole::numbered) > 0) {
        description.id = "the file's path and the record's number";
    }
    if (const std::vector<std::string> text = use.text(options); !text.empty()) {
        description.text = joined_names(text, ", ");
        std::vector<std::string> absent = options.text_fields;
        std::erase_if(absent, [&](const std::string& name) { return is_among(name, text); });
        description.not_found = joined_names(absent, ", ");
    }
    description.left_out = left_out_text(use);
    return description;
}

std::vector<std::string> conclude_mapping(const Mapping& mapping, const Tallies& tallies, std::uint64_t tokens,
                                          std::string& recorded) {
    const InputOptions& options = mapping.options;
    if (!mapping.inherits_text) refuse_absent_keys(options, tallies);
    Mapping used{options};
    std::vector<std::string> lines;
    for (const Format format : formats_in(tallies)) {
        const KeyUse use(format, tallies);
        refuse_late_doubt(format, use, options, tokens);
        KeyChoice choice{format, true, use.ids({}), use.text({}), use.left_out()};
        std::erase_if(choice.ids,
                      [&](auto& name) { return !options.id_field.empty() || !is_among(name, known_id_keys); });
        std::erase_if(choice.text, [&](auto& name) { return !options.text_fields.empty() || !is_text_name(name, {}); });
        std::ranges::sort(choice.left_out);
        used.set(std::move(choice));

        const KeyDescription keys = describe_keys(format, options, tallies);
        lines.push_back(fmt::format("{}: id from {}; text from {}", name_of(format), keys.id, keys.text));
        if (!keys.left_out.empty()) lines.back() += "; left out: " + keys.left_out;
        if (!keys.not_found.empty()) lines.back() += "; not found: " + keys.not_found;
    }
    recorded = record_mapping(used, recorded);
    return lines;
}

}  // namespace mpindex
