#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace mpindex {

/// What a number or date field holds for a document without a value. It lies below every range.
inline constexpr std::int64_t no_value = INT64_MIN;

/// Scores hold these exactly, and a document's length is the sum of its weights.
inline constexpr std::uint32_t max_weight = (1U << 24) - 1;
inline constexpr std::uint32_t max_weight_sum = 1U << 30;

inline constexpr std::size_t max_keyword_bytes = 32768;

struct KeywordValue {
    std::uint32_t keyword = 0;  ///< which of the schema's keywords, from 0
    std::string_view value;     ///< not empty
};

struct TermWeight {
    std::string_view term;     ///< not empty; the weights of one that is repeated are added
    std::uint32_t weight = 0;  ///< not 0
};

/// What a record gives the fields of a Schema. All text but `record` is valid UTF-8.
struct Content {
    std::span<const std::string_view> fields;  ///< texts, field after field; no phrase runs from one into the next
    std::span<const std::uint32_t>
        field_ends;                          ///< for each text field, where its texts end; may be empty if there is one
    std::span<const KeywordValue> keywords;  ///< in the order of their keywords
    std::span<const std::int64_t> numbers;   ///< one for each number or date field
    std::span<const TermWeight> weights;     ///< in an index of weights, where the texts are only stored
    std::string_view record;                 ///< whole, if the index stores records

    [[nodiscard]] std::span<const std::string_view> texts_of(std::size_t field) const {
        if (field_ends.empty()) return fields;
        const std::uint32_t first = field > 0 ? field_ends[field - 1] : 0;
        return fields.subspan(first, field_ends[field] - first);
    }
};

}  // namespace mpindex
