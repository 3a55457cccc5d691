#include "input/slots.hpp"

#include "input/formats/xml_dialect.hpp"
#include "input/key_names.hpp"
#include "input/key_survey.hpp"

namespace mpindex {
namespace {

bool is_numbered(const Dialect& dialect) {
    return is_table(dialect) && dialect.header.empty();
}

bool has_known_names(const Dialect& dialect) {
    return dialect.format == Format::jsonl || dialect.format == Format::parquet || !dialect.header.empty();
}

/// If not, it is a page or plain text.
bool has_own_keys(const Dialect& dialect) {
    return has_known_names(dialect) || is_table(dialect) || has_tags(dialect);
}

}  // namespace

bool needs_sample(const Dialect& dialect, const InputOptions& options) {
    if (dialect.framing == Framing::trec) return names_text(options);
    return has_known_names(dialect) || (dialect.framing == Framing::xml && dialect.root == XmlRoot::unknown);
}

SlotRow::SlotRow(const Mapping& mapping, const Dialect& dialect) {
    const KeyChoice& choice = mapping.choice_for(dialect.format);
    add_ids(mapping.options, choice, dialect);
    ids_end = slots.size();
    add_texts(mapping.options, choice, dialect);
    texts_end = slots.size();
    gives_text = texts_end > ids_end;
    if (mapping.is_rereading) weighs = watches_ids = false;
    add_named(mapping.options, KeyRole::weights, KeyRole::weights);
    if (slots.size() > texts_end && dialect.format == Format::parquet) {
        // The two columns of a map.
        for (const char* part : {".key", ".value"}) slots.push_back({KeyRole::weights, slots[texts_end].name + part});
    }
    add_named(mapping.options, KeyRole::keyword, KeyRole::date);
}

void SlotRow::add_named(const InputOptions& options, KeyRole first, KeyRole last) {
    for (const NamedKey& named : named_keys(options)) {
        if (named.role >= first && named.role <= last) slots.push_back({named.role, named.key, false, named.place});
    }
}

void SlotRow::add_ids(const InputOptions& options, const KeyChoice& choice, const Dialect& dialect) {
    const auto add = [&](const auto& names, bool is_guess) {
        for (const auto& name : names) slots.push_back({KeyRole::id, std::string(name), is_guess});
    };
    joins_ids = (has_own_keys(dialect) || dialect.framing == Framing::warc) && !options.id_field.empty();
    gives_id = joins_ids || (has_own_keys(dialect) && dialect.framing != Framing::trec);
    if (!gives_id) return;
    if (joins_ids) return add_named(options, KeyRole::id, KeyRole::id);
    if (is_numbered(dialect)) return add(std::array{"1"}, false);
    if (dialect.root != XmlRoot::unknown) return add(std::array{keys_under(dialect.root).id}, false);
    if (!choice.is_decided) return add(known_id_keys, true);
    add(choice.ids, true);
    watches_ids = choice.ids.empty();
}

void SlotRow::add_texts(const InputOptions& options, const KeyChoice& choice, const Dialect& dialect) {
    const auto add = [&](std::string_view name, bool is_guess) {
        slots.push_back({KeyRole::text, std::string(name), is_guess});
    };
    if (!has_own_keys(dialect) && options.fields.empty()) return;
    if (names_text(options)) {
        add_named(options, KeyRole::text, KeyRole::text);
    } else if (is_numbered(dialect)) {
        add(other_columns, true);
    } else if (has_tags(dialect)) {
        for (const std::string_view name : keys_under(dialect.root).text) add(name, false);
    } else {
        const bool takes_usual = choice.is_decided && !takes_contents_alone(choice);
        weighs = takes_usual && options.vector_field.empty();
        for (const std::string_view name : known_text_keys) {
            const bool is_usual = takes_usual && is_among(name, usual_text_keys);
            if (!choice.is_decided || is_usual || is_among(name, choice.text)) add(name, true);
        }
    }
}

}  // namespace mpindex
