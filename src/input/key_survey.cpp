#include "input/key_survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "input/key_names.hpp"
#include "input/key_options.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

bool has_key(std::span<const SeenKey> record, std::string_view name) {
    return std::ranges::any_of(record, [&](const SeenKey& key) { return ascii::same(key.name, name); });
}

/// What an index has recorded comes first.
std::vector<std::string_view> ids_by_preference(const KeyChoice& recorded) {
    std::vector<std::string_view> names(known_id_keys.begin(), known_id_keys.end());
    std::stable_partition(names.begin(), names.end(),
                          [&](std::string_view name) { return is_among(name, recorded.ids); });
    return names;
}

/// The known names that would give this record's text, were it the only one.
std::vector<std::string_view> text_keys_of(std::span<const SeenKey> record, const KeyChoice& recorded) {
    const auto has = [&](std::string_view name) { return has_key(record, name); };
    const bool fits_recorded = std::ranges::any_of(recorded.text, has);
    if (has("contents") && (!fits_recorded || is_among("contents", recorded.text))) return {"contents"};
    const bool is_ms_marco = has("docid") && (has("body") || has("segment"));
    const bool has_body = has("text") || has("body") || has("segment") || has("passage");
    std::vector<std::string_view> names;
    for (const std::string_view name : known_text_keys) {
        const bool is_wanted = name == "url"                     ? is_ms_marco && !fits_recorded
                               : is_among(name, usual_text_keys) ? true
                                                                 : name != "contents" && !has_body;
        if (has(name) && (is_wanted || is_among(name, recorded.text))) names.push_back(name);
    }
    return names;
}

/// So that advice can be pasted into a shell.
std::string as_argument(std::string_view text) {
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("_-.,").contains(c);
    };
    if (std::ranges::all_of(text, is_plain)) return std::string(text);
    return '\'' + boost::replace_all_copy(printable(text), "'", "'\\''") + '\'';
}

bool guesses_text(Format format, const InputOptions& options) {
    return !names_text(options) && format != Format::xml;
}

bool guesses_id(Format format, const InputOptions& options) {
    return options.id_field.empty() && format != Format::trec && format != Format::trecweb;
}

}  // namespace

bool takes_contents_alone(const KeyChoice& choice) {
    return choice.text.size() == 1 && choice.text[0] == "contents";
}

std::uint64_t least_doubtful_words(const KeyChoice& choice) {
    constexpr std::uint64_t words_of_a_text = 100;
    const auto is_heading = [](const std::string& name) {
        return ascii::is_one_of(name, {"url", "title", "headings"});
    };
    return std::ranges::all_of(choice.text, is_heading) ? 0 : words_of_a_text;
}

bool may_be_vector(std::string_view key, const InputOptions& options) {
    return ascii::same(key, "vector") && !names_text(options) && options.vector_field.empty();
}

std::string text_doubt(std::string_view key, std::span<const std::string> chosen) {
    if (key.empty()) {
        return fmt::format("a key that would be left out holds more words than {}; name the text with --text-field",
                           quoted_names(chosen));
    }
    return fmt::format(
        "'{0}' would be left out, but holds more words than {1}; give --text-field {3} to index it, "
        "or --text-field {2} to leave it out",
        printable(key), quoted_names(chosen), fmt::join(chosen, ","),
        as_argument(fmt::format("{},{}", fmt::join(chosen, ","), key)));
}

std::string id_doubt(std::string_view key) {
    return fmt::format(
        "ids would be made up, but '{0}' looks like one; give --id-field {1}, or --id-field none to "
        "number the records",
        printable(key), as_argument(key));
}

void KeySurvey::add(Format format, std::string_view path, std::span<const SeenKey> record) {
    const KeyChoice& recorded = mapping_.choice_for(format);
    Sample& sample = samples_[format];
    ++sample.records;
    if (guesses_id(format, mapping_.options)) {
        const std::vector<std::string_view> names = ids_by_preference(recorded);
        const auto id = std::ranges::find_if(names, [&](std::string_view name) { return has_key(record, name); });
        if (id != names.end()) sample.ids.insert(*id);
    }
    std::uint64_t text_words = 0;
    if (guesses_text(format, mapping_.options)) {
        const std::vector<std::string_view> names = text_keys_of(record, recorded);
        sample.text.insert(names.begin(), names.end());
        for (const SeenKey& key : record) text_words += is_among(key.name, names) ? key.words : 0;
    }
    for (const SeenKey& key : record) {
        auto found = sample.keys.find(key.name);
        if (found == sample.keys.end()) {
            const InputOptions& options = mapping_.options;
            if (sample.keys.size() >= most_keys && !is_text_name(key.name, options) && !is_named(key.name, options))
                continue;
            found = sample.keys.emplace(key.name, Weight{.path = std::string(path)}).first;
        }
        Weight& weight = found->second;
        weight.words += key.words;
        weight.is_object |= key.value.starts_with('{');
        if (std::exchange(weight.last_record, sample.records) == sample.records) continue;
        ++weight.records;
        weight.text_words += text_words;
        const bool is_scalar = !key.value.starts_with('[') && !key.value.starts_with('{');
        if (sample.ids.empty() && is_scalar && sounds_like_id(key.name)) weight.hashes.insert(hash_bytes(key.value));
    }
}

KeyChoice KeySurvey::choose(Format format, const Sample& sample) const {
    const KeyChoice& recorded = mapping_.choice_for(format);
    KeyChoice choice{format, true, {}, {}, recorded.left_out};
    for (const std::string_view name : ids_by_preference(recorded)) {
        if (sample.ids.contains(name) || is_among(name, recorded.ids)) choice.ids.emplace_back(name);
    }
    for (const std::string_view name : known_text_keys) {
        if (sample.text.contains(name)) choice.text.emplace_back(name);
    }
    for (const auto& [name, weight] : sample.keys) {
        const bool is_used =
            is_among(name, choice.ids) || is_among(name, choice.text) || is_named(name, mapping_.options);
        if (!is_used && !is_among(name, choice.left_out)) choice.left_out.push_back(name);
    }
    return choice;
}

void KeySurvey::look_for_doubt(const KeyChoice& choice, const Sample& sample) {
    const InputOptions& options = mapping_.options;
    const KeyChoice& recorded = mapping_.choice_for(choice.format);
    const auto doubt = [&](const Weight& weight, std::string cause) {
        if (!mapping_.doubt.empty()) return;
        mapping_.doubt = std::move(cause);
        mapping_.doubt_path = weight.path;
    };
    const bool weighs =
        guesses_text(choice.format, options) && !takes_contents_alone(choice) && options.vector_field.empty();
    for (const auto& [name, weight] : sample.keys) {
        if (!is_among(name, choice.left_out) || is_among(name, recorded.left_out)) continue;
        const bool is_remark = 2 * weight.records < sample.records && weight.words < least_doubtful_words(choice);
        if (weighs && weight.words > weight.text_words && !is_remark) doubt(weight, text_doubt(name, choice.text));
        const bool tells_records_apart = weight.hashes.size() == weight.records && 2 * weight.records >= sample.records;
        if (guesses_id(choice.format, options) && choice.ids.empty() && tells_records_apart) {
            doubt(weight, id_doubt(name));
        }
        if (weight.text_words == 0 && weight.is_object && may_be_vector(name, options))
            doubt(weight, std::string(vector_doubt));
        for (const NamedKey& named : named_keys(options)) {
            if (sample.keys.contains(named.key) || is_among(named.key, mapping_.indexed_keys) ||
                !is_misspelling(named.key, name))
                continue;
            doubt(weight, fmt::format("{} names '{}', but the records have '{}'; correct the name", named.option,
                                      printable(named.key), printable(name)));
        }
    }
}

void KeySurvey::decide() {
    for (const auto& [format, sample] : samples_) {
        KeyChoice choice = choose(format, sample);
        look_for_doubt(choice, sample);
        mapping_.set(std::move(choice));
    }
    if (samples_.empty() || !mapping_.is_sampling) return;
    for (const NamedKey& named : named_keys(mapping_.options)) {
        const auto has_it = [&](const auto& sample) { return sample.second.keys.contains(named.key); };
        if (named.role == KeyRole::id || named.option == "--text-field" || is_among(named.key, mapping_.indexed_keys))
            continue;
        if (std::ranges::none_of(samples_, has_it)) mapping_.unsampled_keys.push_back(named.key);
    }
}

}  // namespace mpindex
