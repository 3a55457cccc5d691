#include "input/metadata.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/column_value.hpp"
#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "input/formats/json_weights.hpp"
#include "input/limits.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex {
namespace {

constexpr SkipReason wrong_type{"value of the wrong type"};

std::string shown_value(std::string_view text) {
    constexpr std::size_t most_bytes = 60;
    if (text.size() <= most_bytes) return printable(text);
    return printable(whole_characters(text, most_bytes)) + "...";
}

/// Nearly every weight is one of these. Anything else gives 0.
std::uint32_t small_whole_number(std::string_view text) {
    constexpr std::size_t most_digits = 7;
    static_assert(max_weight >= 9'999'999);
    if (text.size() > most_digits) return 0;
    std::uint32_t number = 0;
    for (const char c : text) {
        if (!ascii::is_digit(c)) return 0;
        number = 10 * number + static_cast<std::uint32_t>(c - '0');
    }
    return number;
}

[[noreturn]] void throw_wrong_value(std::string_view key, std::string_view what) {
    throw BadInput(wrong_type, fmt::format("'{}' {}", printable(key), what));
}

}  // namespace

Metadata::Metadata() = default;

Metadata::~Metadata() = default;

void Metadata::begin_piece(const InputOptions& options, bool trims) {
    trims_ = trims;
    scale_ = options.scale;
    vector_key_ = options.vector_field.substr(options.vector_field.find('=') + 1);
    numbers_.resize(options.numbers.size() + options.dates.size());
}

void Metadata::take(std::span<Slot> slots, Draft& draft) {
    const auto weight_slots = static_cast<std::size_t>(std::ranges::count(slots, KeyRole::weights, &Slot::role));
    if (weight_slots > 0) take_weights(slots.first(weight_slots), draft);
    for (Slot& slot : slots.subspan(weight_slots)) {
        if (slot.role == KeyRole::keyword) {
            take_keywords(slot);
        } else {
            numbers_[slot.place] = number_in(slot);
        }
        for (const KeyValue& value : slot.values)
            slot.bytes += value.type == ValueType::absent ? 0 : value.text.size() + 1;
    }
}

std::string_view Metadata::text_of(const KeyValue& value) const {
    return trims_ ? ascii::trim(value.text) : value.text;
}

void Metadata::take_keywords(const Slot& slot) {
    for (const KeyValue& value : slot.values) {
        if (value.type == ValueType::object) {
            throw_wrong_value(slot.name, fmt::format("holds an object; name a key in it, as in --keyword {}.KEY",
                                                     printable(slot.name)));
        }
        const std::string_view text = text_of(value);
        if (text.size() > max_keyword_bytes) {
            throw_wrong_value(slot.name, fmt::format("holds {} bytes, and a keyword can have {}",
                                                     with_commas(text.size()), with_commas(max_keyword_bytes)));
        }
        if (!text.empty()) keywords_.push_back({slot.place, text});
    }
}

std::int64_t Metadata::number_in(const Slot& slot) const {
    const bool is_date = slot.role == KeyRole::date;
    std::int64_t found = no_value;
    for (const KeyValue& value : slot.values) {
        const std::string_view text = ascii::trim(value.text);
        if (text.empty() || text == "NaN") continue;
        if (value.in_list || found != no_value) {
            throw_wrong_value(slot.name, fmt::format("holds a list, and {} takes one value; --keyword takes lists",
                                                     is_date ? "--date" : "--number"));
        }
        if (is_date) {
            const std::optional<Period> period = parse_date(text);
            if (!period) {
                throw_wrong_value(slot.name,
                                  fmt::format("holds '{}', which is not an ISO 8601 date such as 2024-06-01 or "
                                              "2024-06-01T12:00:00Z",
                                              shown_value(text)));
            }
            found = period->first;
        } else if (const std::optional<std::int64_t> number = parse_column_number(text)) {
            found = *number;
        } else {
            const bool is_integer =
                text.size() > 1 && std::ranges::all_of(text.substr(text[0] == '-' ? 1 : 0), ascii::is_digit);
            throw_wrong_value(slot.name,
                              fmt::format("holds '{}', which {}", shown_value(text),
                                          is_integer ? "has too many digits for --number; --keyword keeps them all"
                                                     : "is not a number"));
        }
    }
    return found;
}

/// The slots are the key's own and, in Parquet, those of a map's keys and values.
void Metadata::take_weights(std::span<Slot> slots, Draft& draft) {
    if (std::ranges::all_of(slots, [](const Slot& slot) { return slot.values.empty(); })) {
        throw BadInput(reasons::no_text,
                       fmt::format("the record has no '{}', which --vector-field names", printable(vector_key_)));
    }
    if (slots[0].values.size() > 1)
        throw_wrong_value(vector_key_, "holds several values, not one object from term to weight");
    for (const KeyValue& value : slots[0].values) {
        if (ascii::trim(value.text).empty()) continue;
        if (!weight_parser_) weight_parser_ = std::make_unique<WeightParser>();
        if (value.in_list || !weight_parser_->parse(value.text, *this, draft)) {
            throw_wrong_value(vector_key_, fmt::format("holds '{}', which is not an object from term to weight",
                                                       shown_value(value.text)));
        }
    }
    if (slots.size() > 1) {
        const std::vector<KeyValue>& terms = slots[1].values;
        if (terms.size() != slots[2].values.size()) throw_wrong_value(vector_key_, "is not a map from term to weight");
        for (std::size_t i = 0; i < terms.size(); ++i) {
            if (terms[i].type != ValueType::null) add_weight(terms[i].text, slots[2].values[i].text);
        }
    }
    constexpr std::size_t bytes_around_a_term = 6;
    slots[0].bytes += 1 + bytes_around_a_term * weights_.size();
    for (const TermWeight& weight : weights_) slots[0].bytes += weight.term.size();
}

double Metadata::scaled_weight(std::string_view term, std::string_view number) const {
    const auto refuse = [&](std::string_view why) {
        throw_wrong_value(vector_key_, fmt::format("gives '{}' the weight {}, which {}", shown_value(term),
                                                   shown_value(number), why));
    };
    double weight = 0;
    if (std::uint32_t whole = 0; parse_whole(number, whole)) {
        weight = whole;
    } else if (!parse_whole(number, weight) || !std::isfinite(weight)) {
        refuse("is not a number");
    }
    if (weight < 0) refuse("is negative");
    if (scale_ > 0) {
        weight = std::nearbyint(weight * scale_);  // halves go to even, as in Python's round()
    } else if (weight != std::floor(weight)) {
        refuse("is not a whole number; give --scale, such as --scale 100, to multiply and round the weights");
    }
    if (weight > max_weight)
        refuse(fmt::format("{}is above the limit of {}", scale_ > 0 ? "when scaled " : "", with_commas(max_weight)));
    return weight;
}

void Metadata::add_weight(std::string_view term, std::string_view number) {
    std::uint32_t weight = scale_ == 0 ? small_whole_number(number) : 0;
    if (weight == 0) weight = static_cast<std::uint32_t>(scaled_weight(term, number));
    if (weight == 0) return;
    if (term.empty() || term.size() > max_term_bytes) {
        throw_wrong_value(vector_key_, fmt::format("holds a term of {} bytes, and one must have 1 to {}", term.size(),
                                                   max_term_bytes));
    }
    weight_sum_ += weight;
    if (weight_sum_ > max_weight_sum) {
        throw_wrong_value(vector_key_,
                          fmt::format("holds weights whose sum is above the limit of {}", with_commas(max_weight_sum)));
    }
    weights_.push_back({term, weight});
    if (weights_.size() > max_record_values) check_field_count(weights_.size());
}

}  // namespace mpindex
