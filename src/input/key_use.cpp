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

    [[nodiscard]] std::vector<std::string> named(KeyRole role, const InputOptions& options) const {
        return names(role, keys_with_role(role, options));
    }

    [[nodiscard]] bool has(const NamedKey& named) const {
        return tallies_.contains(key_tally(format_, named.role, named.key));
    }

    [[nodiscard]] std::uint64_t all_bytes() const {
        std::uint64_t sum = 0;
        for (int role = 0; role <= static_cast<int>(KeyRole::left_out); ++role)
            sum += total(static_cast<KeyRole>(role));
        return sum;
    }

    [[nodiscard]] std::vector<std::string> ids(const InputOptions& options) const {
        return options.id_field.empty() ? names(KeyRole::id, known_id_keys) : named(KeyRole::id, options);
    }

    [[nodiscard]] std::vector<std::string> text(const InputOptions& options) const {
        return names_text(options) ? named(KeyRole::text, options) : names(KeyRole::text, known_text_keys);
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
    const auto all = static_cast<double>(use.all_bytes());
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

/// New records may have their text under another key than the index's.
void refuse_renamed_text(Format format, const KeyUse& use, const InputOptions& options, const Mapping& indexed) {
    for (const NamedKey& named : named_keys(options)) {
        if (named.role != KeyRole::text || use.has(named)) continue;
        for (const auto& [name, bytes] : use.counts(KeyRole::left_out)) {
            if (name.empty() || bytes <= use.total(KeyRole::text) ||
                is_among(name, indexed.choice_for(format).left_out))
                continue;
            throw Error(
                fmt::format("no {} record has '{}', which gave the index its text, and '{}' would be left out but is "
                            "longer than the "
                            "text; give {} again, with the keys of these records",
                            name_of(format), printable(named.key), printable(name), named.option));
        }
    }
}

void refuse_absent_keys(const Mapping& mapping, const Tallies& tallies) {
    const std::vector<Format> formats = formats_in(tallies);
    // One list of tags serves many TREC collections, and pages and plain text do without --text-field.
    const bool needs_texts =
        std::ranges::any_of(formats, [](Format format) { return format == Format::jsonl || format == Format::xml; });
    for (const NamedKey& named : named_keys(mapping.options)) {
        if (named.role == KeyRole::id || (named.option == "--text-field" && !needs_texts)) continue;
        const auto has_it = [&](Format format) { return KeyUse(format, tallies).has(named); };
        if (is_among(named.key, mapping.indexed_keys) || std::ranges::any_of(formats, has_it)) continue;
        std::vector<std::string> others;
        for (const Format format : formats)
            std::ranges::copy(KeyUse(format, tallies).left_out(), std::back_inserter(others));
        throw Error(fmt::format("no record has the key '{}', which {} names{}", printable(named.key), named.option,
                                others.empty() ? "" : "; the keys left out are " + quoted_names(others)));
    }
}

}  // namespace

std::string key_tally(Format format, KeyRole role, std::string_view key) {
    constexpr std::array roles{"id",   "text",     "weights", "keyword",   "number",
                               "date", "left_out", "surplus", "documents", "numbered"};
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
    const std::vector<std::string> text = use.text(options);
    if (!text.empty() || use.total(KeyRole::weights) > 0)
        description.text = text.empty() ? "nothing" : joined_names(text, ", ");
    for (const auto& [role, label] : {std::pair(KeyRole::weights, "weights"), std::pair(KeyRole::keyword, "keywords"),
                                      std::pair(KeyRole::number, "numbers"), std::pair(KeyRole::date, "dates")}) {
        const std::vector<std::string> keys = use.named(role, options);
        if (!keys.empty()) description.others.emplace_back(label, joined_names(keys, ", "));
    }
    std::vector<std::string> absent;
    for (const NamedKey& named : named_keys(options)) {
        const bool applies = named.role != KeyRole::id && (named.role != KeyRole::text || !text.empty());
        if (applies && !use.has(named)) absent.push_back(named.key);
    }
    description.not_found = joined_names(absent, ", ");
    description.left_out = left_out_text(use);
    return description;
}

std::vector<std::string> conclude_mapping(const Mapping& mapping, const Tallies& tallies, std::uint64_t tokens,
                                          std::string& recorded) {
    const InputOptions& options = mapping.options;
    refuse_absent_keys(mapping, tallies);
    const Mapping indexed = begin_mapping({}, {recorded});
    Mapping used{options};
    std::vector<std::string> lines;
    for (const Format format : formats_in(tallies)) {
        const KeyUse use(format, tallies);
        refuse_late_doubt(format, use, options, tokens);
        if (mapping.inherits_text) refuse_renamed_text(format, use, mapping.options, indexed);
        KeyChoice choice{format, true, use.ids({}), use.text({}), use.left_out()};
        std::erase_if(choice.ids,
                      [&](auto& name) { return !options.id_field.empty() || !is_among(name, known_id_keys); });
        std::erase_if(choice.text, [&](auto& name) { return names_text(options) || !is_among(name, known_text_keys); });
        std::ranges::sort(choice.left_out);
        used.set(std::move(choice));

        const KeyDescription keys = describe_keys(format, options, tallies);
        lines.push_back(fmt::format("{}: id from {}; text from {}", name_of(format), keys.id, keys.text));
        for (const auto& [label, names] : keys.others) lines.back() += fmt::format("; {} from {}", label, names);
        if (!keys.left_out.empty()) lines.back() += "; left out: " + keys.left_out;
        if (!keys.not_found.empty()) lines.back() += "; not found: " + keys.not_found;
    }
    recorded = record_mapping(used, recorded);
    return lines;
}

}  // namespace mpindex
