#include "input/mapper.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "input/formats/table_dialect.hpp"
#include "input/key_names.hpp"
#include "input/key_survey.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"
#include "input/word_count.hpp"

namespace mpindex {
namespace {

/// Of the keys that the sample did not show, a grain names this many, so that counts stay few whatever the keys are.
constexpr std::size_t most_late_keys = 8;

bool is_blank_value(std::string_view text, Passed how) {
    return text.empty() || (how == Passed::json && ascii::is_one_of(ascii::trim(text), {"null", "\"\"", "[]", "{}"}));
}

/// Corpora often keep each text's source beside it, whose tags and headers add words but no content.
std::uint64_t weighed_words(std::string_view text, std::uint64_t words) {
    return text.starts_with('<') ? words / 2 : words;
}

}  // namespace

std::uint64_t Mapper::PassedValue::words() const {
    if (how == Passed::in_rest) return 0;
    const std::uint64_t count = how == Passed::json ? count_json_words(text) : count_words(text);
    return count > 1 ? weighed_words(text.substr(how == Passed::json ? 1 : 0), count) : 0;
}

void Mapper::begin_piece(const Mapping& mapping, const Dialect& dialect, std::vector<Tally>& tallies) {
    const bool is_alike = dialect_ != nullptr && dialect_->format == dialect.format && dialect_->root == dialect.root &&
                          dialect_->header == dialect.header;
    if (!is_alike) end_grain(tallies);
    mapping_ = &mapping;
    dialect_ = &dialect;
    if (is_alike) return;
    row_ = SlotRow(mapping, dialect);
    const std::size_t text_fields = row_.gives_text ? row_.slots[row_.texts_end - 1].place + 1 : 1;
    field_ends_.assign(text_fields > 1 ? text_fields : 0, 0);
    metadata_.begin_piece(mapping.options, is_table(dialect));
    keys_.emplace_back();
}

void Mapper::end_grain(std::vector<Tally>& tallies) {
    if (dialect_ == nullptr) return;
    const auto count = [&](KeyRole role, std::string_view name, std::uint64_t amount) {
        if (amount > 0) add_tally(tallies, key_tally(dialect_->format, role, name), amount);
    };
    count(KeyRole::documents, "", documents_);
    count(KeyRole::numbered, "", numbered_);
    count(KeyRole::text, "", rest_bytes_);
    for (const Slot& slot : row_.slots) count(slot.role, slot.name, slot.bytes);
    std::size_t late_keys = 0;
    for (const Key& key : keys_) {
        const bool is_told = key.bytes == 0 || key.was_weighed || !columns_.empty() || ++late_keys <= most_late_keys;
        count(KeyRole::left_out, is_told ? key.name : "", key.bytes);
        count(KeyRole::surplus, key.name, key.surplus_words);
    }
    dialect_ = nullptr;
    row_.slots.clear();
    keys_.clear();
    numbers_.clear();
    columns_.clear();
    last_key_ = other_keys;
    documents_ = numbered_ = rest_bytes_ = 0;
}

void Mapper::begin_record() {
    const Format own = dialect_->own_format;
    if (mapping_->inherits_format && own != dialect_->format && own != Format::automatic && own != Format::text) {
        throw BadInput(reasons::in_doubt,
                       fmt::format("the index was built with --format {0}, but this file looks like {1}; give "
                                   "--format {0} or --format auto",
                                   mapping_->options.format, name_of(own)));
    }
    for (Slot& slot : row_.slots) slot.values.clear();
    passed_.clear();
    twins_.clear();
    metadata_.clear();
}

Mapper::KeyNumber Mapper::look_up(std::string_view name) {
    const auto found = numbers_.find(name);
    const KeyNumber number = found != numbers_.end() ? found->second : add_key(name, std::nullopt);
    if (found == numbers_.end() && number != other_keys) numbers_.emplace(name, number);
    return keys_[last_key_].next = number;
}

Mapper::KeyNumber Mapper::add_columns(std::size_t position) {
    const std::vector<std::string>& header = dialect_->header;
    for (std::size_t i = columns_.size(); i <= position; ++i) {
        // Far columns that no option names are all alike.
        const std::string name = i < header.size() ? header[i] : std::to_string(i + 1);
        const bool is_alike = header.empty() && i > most_keys && !is_named(name, mapping_->options) &&
                              !is_named(keys_[columns_.back()].name, mapping_->options);
        columns_.push_back(is_alike ? columns_.back() : add_key(name, i));
    }
    return columns_[position];
}

Mapper::KeyNumber Mapper::add_key(std::string_view name, std::optional<std::size_t> position) {
    Key key{std::string(name)};
    for (std::uint32_t i = 0; i < row_.slots.size(); ++i) {
        const Slot& slot = row_.slots[i];
        const bool is_by_number =
            position && column_numbered(slot.name) == position && !is_among(slot.name, dialect_->header);
        const auto is_its_own = [&](const Slot& other) { return other.role == slot.role && other.name == name; };
        if (is_by_number || slot.name == name ||
            (ascii::same(slot.name, name) && std::ranges::none_of(row_.slots, is_its_own))) {
            key.slots.push_back(i);
            key.takes_weights |= slot.role == KeyRole::weights;
            key.has_twin |= !is_by_number && slot.name != name && (!slot.is_guess || i < row_.ids_end);
        } else if (slot.name.size() > name.size() && slot.name[name.size()] == '.' && ascii::starts(slot.name, name)) {
            key.inner_slots.push_back(i);
        }
    }
    if (key.slots.empty() && row_.gives_text && row_.slots[row_.ids_end].name == other_columns) {
        key.slots.push_back(static_cast<std::uint32_t>(row_.ids_end));
    }
    const bool is_left_out = key.slots.empty() && key.inner_slots.empty();
    if (is_left_out && (keys_.size() > most_keys || name.size() > longest_key_name)) return other_keys;
    key.was_weighed = is_among(name, mapping_->choice_for(dialect_->format).left_out);
    key.may_be_id = row_.watches_ids && !key.was_weighed && sounds_like_id(name);
    keys_.push_back(std::move(key));
    return static_cast<KeyNumber>(keys_.size() - 1);
}

void Mapper::offer_twin(KeyNumber key, const KeyValue& value) {
    twins_.emplace_back(key, value);
}

/// `Text` stands in for `text` unless the record has that too.
void Mapper::settle_twins() {
    std::vector<std::size_t> exact;
    for (const Slot& slot : row_.slots) exact.push_back(slot.values.size());
    for (const auto& [key, value] : twins_) {
        bool is_taken = false;
        for (const std::uint32_t slot : keys_[key].slots) {
            if (exact[slot] > 0) continue;
            row_.slots[slot].values.push_back(value);
            is_taken = true;
        }
        if (!is_taken) pass_over(key, value.text);
    }
}

void Mapper::offer_nothing(KeyNumber key) {
    offer(key, {{}, ValueType::null});
    for (const std::uint32_t slot : keys_[key].inner_slots) row_.slots[slot].values.push_back({{}, ValueType::absent});
}

std::vector<std::string_view> Mapper::id_values() const {
    std::vector<std::string_view> values;
    for (const Slot& slot : std::span(row_.slots).first(row_.ids_end)) {
        if (!slot.values.empty() && (row_.joins_ids || values.empty())) values.push_back(slot.values[0].text);
    }
    return values;
}

void Mapper::finish(Draft& draft) {
    if (!twins_.empty()) settle_twins();
    const std::uint64_t text_bytes = row_.gives_text ? take_text(draft) : 0;
    if (survey_ != nullptr) return report(draft.path);
    if (row_.gives_text && text_bytes == 0) refuse_lone_vector(false);
    if (!passed_.empty()) weigh(draft.fields, text_bytes);
    if (row_.gives_id) take_id(draft);
    if (row_.texts_end < row_.slots.size()) metadata_.take(std::span(row_.slots).subspan(row_.texts_end), draft);
    ++documents_;
    if (!draft.id) ++numbered_;
    for (const PassedValue& value : passed_) {
        if (value.how != Passed::in_rest && !is_blank_value(value.text, value.how)) {
            keys_[value.key].bytes += value.text.size();
        }
    }
    if (!row_.gives_text) {
        for (const std::string_view field : draft.fields) rest_bytes_ += field.size();
    }
}

std::uint64_t Mapper::take_text(Draft& draft) {
    bool has_key = false;
    std::uint64_t bytes = 0;
    for (Slot& slot : std::span(row_.slots).first(row_.texts_end).subspan(row_.ids_end)) {
        for (const KeyValue& value : slot.values) {
            has_key = has_key || !slot.is_guess || slot.name != "url";
            if (value.type == ValueType::object && survey_ == nullptr) {
                throw BadInput(reasons::no_text, fmt::format("'{0}' holds an object, not text; name a key in it with "
                                                             "{1} {0}.KEY",
                                                             printable(slot.name),
                                                             options().fields.empty() ? "--text-field" : "--field"));
            }
            if (value.type != ValueType::absent) slot.bytes += value.text.size() + 1;
            if (value.type > ValueType::null) draft.fields.push_back(value.text);
            bytes += value.text.size();
        }
        if (!field_ends_.empty()) field_ends_[slot.place] = static_cast<std::uint32_t>(draft.fields.size());
    }
    if (!has_key && options().vector_field.empty()) throw_no_text();
    return bytes;
}

void Mapper::take_id(Draft& draft) {
    draft.id.reset();
    Bytes* joined = row_.joins_ids && row_.ids_end > 1 ? &draft.scratch() : nullptr;
    for (Slot& slot : std::span(row_.slots).first(row_.ids_end)) {
        if (slot.values.empty()) {
            if (row_.joins_ids) throw_no_id(slot);
            continue;
        }
        const KeyValue& value = slot.values[0];
        if (value.type <= ValueType::null || value.type == ValueType::object || value.in_list) {
            throw BadInput(reasons::bad_id, fmt::format("'{}' is not a string or a number; name the id with --id-field",
                                                        printable(slot.name)));
        }
        slot.bytes += value.text.size() + 1;
        draft.id = is_table(*dialect_) ? ascii::trim(value.text) : value.text;
        if (joined == nullptr || draft.id->empty()) return;
        if (!joined->empty()) joined->push_back('/');
        joined->append(*draft.id);
        draft.id = joined->view();
    }
    if (!draft.id && row_.ids_end > 0) throw_no_id(row_.slots[0]);
}

/// A key that the sample did not show must justify itself at once, unless it is short. Others are judged when the job
/// ends.
void Mapper::weigh(std::span<const std::string_view> text, std::uint64_t text_bytes) {
    constexpr std::uint64_t most_bytes_ratio = 4;  // of a word in one key to a word in another
    std::optional<std::uint64_t> text_words;
    for (const PassedValue& value : passed_) {
        Key& key = keys_[value.key];
        if (key.may_be_id && !is_blank_value(value.text, value.how)) {
            throw BadInput(reasons::in_doubt, id_doubt(key.name));
        }
        if (!row_.weighs || value.text.size() * (key.was_weighed ? 1 : most_bytes_ratio) <= text_bytes) continue;
        const std::uint64_t words = value.words();
        if (words == 0) continue;
        if (!text_words) {
            text_words = 0;
            for (const std::string_view field : text) *text_words += count_words(field);
        }
        if (words <= *text_words) continue;
        const KeyChoice& choice = mapping_->choice_for(dialect_->format);
        if (!key.was_weighed && words >= least_doubtful_words(choice)) {
            throw BadInput(reasons::in_doubt, text_doubt(key.name, choice.text));
        }
        key.surplus_words += words - *text_words;
    }
}

/// One empty text among many is no doubt, if the sample had vectors beside texts.
void Mapper::refuse_lone_vector(bool lacks_keys) const {
    for (const PassedValue& value : passed_) {
        const Key& key = keys_[value.key];
        if ((lacks_keys || !key.was_weighed) && may_be_vector(key.name, options()) && value.text.starts_with('{') &&
            !is_blank_value(value.text, value.how)) {
            throw BadInput(reasons::in_doubt, std::string(vector_doubt));
        }
    }
}

void Mapper::report(std::string_view path) {
    std::vector<SeenKey> seen;
    for (const Slot& slot : row_.slots) {
        for (const KeyValue& value : slot.values) {
            if (value.type == ValueType::absent) continue;
            const bool is_json = value.type == ValueType::object;
            seen.push_back({slot.name, value.text, is_json ? count_json_words(value.text) : count_words(value.text)});
        }
    }
    for (const PassedValue& value : passed_) {
        if (value.key == other_keys || is_blank_value(value.text, value.how)) continue;
        seen.push_back({keys_[value.key].name, value.text, value.words()});
    }
    survey_->add(dialect_->format, path, seen);
}

std::vector<std::string> Mapper::present_names() const {
    std::vector<std::string> names;
    for (const Slot& slot : row_.slots) {
        if (!slot.values.empty()) names.push_back(slot.name);
    }
    for (const PassedValue& value : passed_) {
        const std::string& name = keys_[value.key].name;
        if (value.key != other_keys && !is_among(name, names)) names.push_back(name);
    }
    return names;
}

std::vector<std::string> Mapper::slot_names(KeyRole role) const {
    std::vector<std::string> names;
    for (const Slot& slot : row_.slots) {
        if (slot.role == role) names.push_back(slot.name);
    }
    return names;
}

void Mapper::throw_no_text() const {
    refuse_lone_vector(true);
    const std::vector<std::string> names = slot_names(KeyRole::text);
    if (has_tags(*dialect_)) {
        throw BadInput(reasons::no_text, fmt::format("the record has no <{}>; name its text with --text-field",
                                                     fmt::join(names, "> or <")));
    }
    if (is_table(*dialect_)) {
        throw_missing_cell(present_names().size(), dialect_->separator);
    }
    const KeyChoice& choice = mapping_->choice_for(dialect_->format);
    const std::vector<std::string>& wanted = row_.slots[row_.ids_end].is_guess ? choice.text : names;
    throw BadInput(
        reasons::no_text,
        fmt::format("no text field among the keys {}{}; name one with --text-field", quoted_names(present_names()),
                    wanted.empty() ? "" : ", as the text is taken from " + quoted_names(wanted)));
}

void Mapper::throw_no_id(const Slot& slot) const {
    const std::string name = printable(slot.name);
    const std::string lack =
        has_tags(*dialect_)                  ? fmt::format("the record has no <{}>", name)
        : dialect_->framing == Framing::warc ? fmt::format("the WARC record has no {} header", name)
        : is_table(*dialect_) ? fmt::format("the row has no column '{}'", name)
                              : fmt::format("there is no key '{}' among {}", name, quoted_names(present_names()));
    throw BadInput(
        reasons::bad_id,
        fmt::format("{}, {}; name another with --id-field, or give --id-field none to number the records", lack,
                    row_.joins_ids ? "which --id-field names" : "which gives the other records their ids"));
}

}  // namespace mpindex
