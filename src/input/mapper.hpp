#pragma once

// The one place where keys become documents. The mapping gives a row of slots, one for each key that it wants. A format
// that walks its record looks each key up, and offers or passes over its values; a format that can search its record
// fills the slots by their names. `finish` then makes the id and the text of what the slots hold.

#include <map>
#include <string>
#include <vector>

#include "input/formats/draft.hpp"
#include "input/key_use.hpp"
#include "input/mapping.hpp"

namespace mpindex {

class KeySurvey;

enum class ValueType : std::uint8_t {
    absent,  ///< the list or object that would hold it is empty or null
    null,
    text,
    number,  ///< as written, like the next two
    boolean,
    object,
};

struct KeyValue {
    std::string_view text;
    ValueType type = ValueType::text;
    bool in_list = false;
};

/// What became of a value that no slot wants.
enum class Passed : std::uint8_t {
    text,     ///< it is left out
    json,     ///< the same, and it is given as written
    in_rest,  ///< it is part of a record's text, as all its other tags are
};

class Mapper {
public:
    using KeyNumber = std::uint32_t;

    struct Slot {
        KeyRole role;
        std::string name;
        bool is_guess = false;  ///< a known name, which no option gives
        std::vector<KeyValue> values;
        std::uint64_t bytes = 0;
    };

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
    /// Whether a dotted name leads through this key.
    [[nodiscard]] bool leads_on(KeyNumber key) const { return !keys_[key].inner_slots.empty(); }

    void offer(KeyNumber key, const KeyValue& value) {
        if (keys_[key].has_twin) [[unlikely]] {
            return offer_twin(key, value);
        }
        for (const std::uint32_t slot : keys_[key].slots) slots_[slot].values.push_back(value);
    }
    /// The key holds null or an empty list.
    void offer_nothing(KeyNumber key);
    void pass_over(KeyNumber key, std::string_view value, Passed how = Passed::text) {
        passed_.push_back({key, how, value});
    }
    /// Counts bytes that are left out without being read.
    void count_unread(KeyNumber key, std::uint64_t bytes) { keys_[key].bytes += bytes; }

    [[nodiscard]] std::span<Slot> slots() { return slots_; }
    /// The values so far that the id will be made of.
    [[nodiscard]] std::vector<std::string_view> id_values() const;
    /// Whether these come from slots. If not, the format's parser sets them in the draft itself.
    [[nodiscard]] bool gives_id() const { return gives_id_; }
    [[nodiscard]] bool gives_text() const { return gives_text_; }

    /// Sets the draft's id and text. Throws BadInput if the record lacks them, or puts the mapping in doubt.
    void finish(Draft& draft);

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

    void add_id_slots(const KeyChoice& choice);
    void add_text_slots(const KeyChoice& choice);
    KeyNumber look_up(std::string_view name);
    KeyNumber add_key(std::string_view name, std::optional<std::size_t> position);
    KeyNumber add_columns(std::size_t position);
    void offer_twin(KeyNumber key, const KeyValue& value);
    void settle_twins();

    [[nodiscard]] std::uint64_t take_text(Draft& draft);
    void take_id(Draft& draft);
    void weigh(std::span<const std::string_view> text, std::uint64_t text_bytes);
    void report(std::string_view path);
    [[nodiscard]] std::vector<std::string> present_names() const;
    [[nodiscard]] std::vector<std::string> slot_names(KeyRole role) const;
    [[noreturn]] void throw_no_text() const;
    [[noreturn]] void throw_no_id(const Slot& slot) const;

    const Mapping* mapping_ = nullptr;
    const Dialect* dialect_ = nullptr;
    KeySurvey* survey_ = nullptr;
    bool gives_id_ = false;
    bool gives_text_ = false;
    bool joins_ids_ = false;
    bool watches_ids_ = false;
    bool weighs_ = false;

    std::vector<Slot> slots_;  // the ids first
    std::size_t id_slots_ = 0;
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

/// Whether a sample decides the keys of such a file.
[[nodiscard]] bool needs_sample(const Dialect& dialect, const InputOptions& options);

}  // namespace mpindex
