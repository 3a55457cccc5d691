#pragma once

// The one place where keys become documents. The mapping gives a row of slots, one for each key that it wants. A format
// that walks its record looks each key up, and offers or passes over its values; a format that can search its record
// fills the slots by their names. `finish` then makes the id, the text and the other fields of what the slots hold.

#include <map>
#include <string>
#include <vector>

#include "input/formats/draft.hpp"
#include "input/key_use.hpp"
#include "input/metadata.hpp"
#include "input/slots.hpp"

namespace mpindex {

class KeySurvey;

/// What became of a value that no slot wants.
enum class Passed : std::uint8_t {
    text,     ///< it is left out
    json,     ///< the same, and it is given as written
    in_rest,  ///< it is part of a record's text, as all its other tags are
};

class Mapper {
public:
    using KeyNumber = std::uint32_t;

    /// Comes before the records of each piece. The arguments must last until the next call, or `end_grain`.
    void begin_piece(const Mapping& mapping, const Dialect& dialect, std::vector<Tally>& tallies);
    /// Adds the bytes of each key to `tallies`, and forgets the keys.
    void end_grain(std::vector<Tally>& tallies);

    /// Forgets the values so far. Throws BadInput if the file's format is in doubt.
    void begin_record();

    [[nodiscard]] KeyNumber key(std::string_view name) {
        const KeyNumber expected = keys_[last_key_].next;
        return last_key_ = keys_[expected].name == name && expected != other_keys ? expected : look_up(name);
    }
    [[nodiscard]] KeyNumber column(std::size_t position) {
        return position < columns_.size() ? columns_[position] : add_columns(position);
    }
    [[nodiscard]] const std::string& name_of_key(KeyNumber key) const { return keys_[key].name; }
    [[nodiscard]] bool wants(KeyNumber key) const { return !keys_[key].slots.empty(); }
    /// If so, the members of an object can go straight to `metadata`. The key is then offered an empty object.
    [[nodiscard]] bool takes_weights(KeyNumber key) const { return keys_[key].takes_weights; }
    [[nodiscard]] Metadata& metadata() { return metadata_; }
    /// Whether a dotted name leads through this key.
    [[nodiscard]] bool leads_on(KeyNumber key) const { return !keys_[key].inner_slots.empty(); }

    void offer(KeyNumber key, const KeyValue& value) {
        if (keys_[key].has_twin) [[unlikely]] {
            return offer_twin(key, value);
        }
        for (const std::uint32_t slot : keys_[key].slots) row_.slots[slot].values.push_back(value);
    }
    /// The key holds null or an empty list.
    void offer_nothing(KeyNumber key);
    void pass_over(KeyNumber key, std::string_view value, Passed how = Passed::text) {
        passed_.push_back({key, how, value});
    }
    /// Counts bytes that are left out without being read.
    void count_unread(KeyNumber key, std::uint64_t bytes) { keys_[key].bytes += bytes; }

    [[nodiscard]] const InputOptions& options() const { return mapping_->options; }
    [[nodiscard]] std::span<Slot> slots() { return row_.slots; }
    /// The values so far that the id will be made of.
    [[nodiscard]] std::vector<std::string_view> id_values() const;
    /// Whether these come from slots. If not, the format's parser sets them in the draft itself.
    [[nodiscard]] bool gives_id() const { return row_.gives_id; }
    [[nodiscard]] bool gives_text() const { return row_.gives_text; }

    /// Sets the draft's id and text. Throws BadInput if the record lacks them, or puts the mapping in doubt.
    void finish(Draft& draft);

    /// The finished record. The views last until the next begins.
    [[nodiscard]] Content content(const Draft& draft) const {
        return {draft.fields, field_ends_, metadata_.keywords(), metadata_.numbers(), metadata_.weights()};
    }

    /// While there is a survey, `finish` only tells it of each record that has text.
    void report_to(KeySurvey* survey) { survey_ = survey; }

private:
    /// Stands for all left-out keys past the most that are told apart.
    static constexpr KeyNumber other_keys = 0;

    struct Key {
        std::string name;
        std::vector<std::uint32_t> slots;
        std::vector<std::uint32_t> inner_slots;
        KeyNumber next = other_keys;  ///< the one that followed it last time
        bool has_twin = false;        ///< it differs in letter case from the name that an option gives
        bool takes_weights = false;
        bool was_weighed = false;
        bool may_be_id = false;
        std::uint64_t bytes = 0;
        std::uint64_t surplus_words = 0;
    };

    struct PassedValue {
        KeyNumber key;
        Passed how;
        std::string_view text;

        [[nodiscard]] std::uint64_t words() const;
    };

    KeyNumber look_up(std::string_view name);
    KeyNumber add_key(std::string_view name, std::optional<std::size_t> position);
    KeyNumber add_columns(std::size_t position);
    void offer_twin(KeyNumber key, const KeyValue& value);
    void settle_twins();

    [[nodiscard]] std::uint64_t take_text(Draft& draft);
    void take_id(Draft& draft);
    void weigh(std::span<const std::string_view> text, std::uint64_t text_bytes);
    void refuse_lone_vector(bool lacks_keys) const;
    void report(std::string_view path);
    [[nodiscard]] std::vector<std::string> present_names() const;
    [[nodiscard]] std::vector<std::string> slot_names(KeyRole role) const;
    [[noreturn]] void throw_no_text() const;
    [[noreturn]] void throw_no_id(const Slot& slot) const;

    const Mapping* mapping_ = nullptr;
    const Dialect* dialect_ = nullptr;
    KeySurvey* survey_ = nullptr;

    SlotRow row_;
    std::vector<std::uint32_t> field_ends_;
    Metadata metadata_;
    std::vector<Key> keys_;
    std::map<std::string, KeyNumber, std::less<>> numbers_;
    std::vector<KeyNumber> columns_;
    KeyNumber last_key_ = other_keys;
    std::vector<PassedValue> passed_;
    std::vector<std::pair<KeyNumber, KeyValue>> twins_;
    std::uint64_t documents_ = 0;
    std::uint64_t numbered_ = 0;
    std::uint64_t rest_bytes_ = 0;  // of text that no key gave
};

}  // namespace mpindex
