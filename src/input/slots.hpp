#pragma once

#include <string>
#include <vector>

#include "input/key_options.hpp"
#include "input/mapping.hpp"

namespace mpindex {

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

/// A key that the mapping wants, and its values in the present record.
struct Slot {
    KeyRole role;
    std::string name;
    bool is_guess = false;    ///< a known name, which no option gives
    std::uint32_t place = 0;  ///< of its field, as in NamedKey
    std::vector<KeyValue> values;
    std::uint64_t bytes = 0;  ///< in all records so far
};

/// The name of the slot for what no other takes from a table without a header.
inline constexpr std::string_view other_columns = "all other columns";

/// What a mapping wants of one kind of file.
struct SlotRow {
    std::vector<Slot> slots;  ///< in the order of their roles
    std::size_t ids_end = 0;
    std::size_t texts_end = 0;

    // Whether these come from slots. If not, the format's parser sets them in the draft itself.
    bool gives_id = false;
    bool gives_text = false;

    bool joins_ids = false;    ///< if not, the first id slot that is filled counts
    bool watches_ids = false;  ///< ids are made up only because no known key was seen
    bool weighs = false;       ///< a key that is left out may put the text in doubt

    SlotRow() = default;
    SlotRow(const Mapping& mapping, const Dialect& dialect);

private:
    void add_ids(const InputOptions& options, const KeyChoice& choice, const Dialect& dialect);
    void add_texts(const InputOptions& options, const KeyChoice& choice, const Dialect& dialect);
    void add_named(const InputOptions& options, KeyRole first, KeyRole last);
};

[[nodiscard]] inline bool is_table(const Dialect& dialect) {
    return dialect.format == Format::tsv || dialect.format == Format::csv;
}

[[nodiscard]] inline bool has_tags(const Dialect& dialect) {
    return dialect.framing == Framing::trec || dialect.framing == Framing::xml;
}

/// Whether a sample decides the keys of such a file.
[[nodiscard]] bool needs_sample(const Dialect& dialect, const InputOptions& options);

}  // namespace mpindex
