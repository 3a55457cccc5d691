#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mpindex {

enum class FieldKind : std::uint8_t {
    text,     ///< analysed into terms
    weights,  ///< terms with whole numbers, taken as they are
    keyword,  ///< exact values, any number of them for a document
    number,
    date,
};

struct Field {
    std::string name;
    FieldKind kind = FieldKind::text;

    bool operator==(const Field&) const = default;
};

inline constexpr std::size_t max_fields = 64;

/// The fields of an index: first its text fields or its one field of weights, then keywords, then numbers and dates.
/// A field's number is its place in that order.
class Schema {
public:
    /// The one text field `contents`.
    Schema() = default;

    /// Puts the fields in order. Throws UsageError for too many, for a name that is repeated or that a query could not
    /// spell, and unless there are text fields or else one field of weights.
    explicit Schema(std::vector<Field> fields);

    [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
    [[nodiscard]] const Field& operator[](std::size_t number) const { return fields_[number]; }

    /// How many fields there are of each sort. One of weights counts as text, and one of dates as numbers.
    [[nodiscard]] std::uint32_t texts() const { return texts_; }
    [[nodiscard]] std::uint32_t keywords() const { return keywords_; }
    [[nodiscard]] std::uint32_t numbers() const { return static_cast<std::uint32_t>(fields_.size()) - first_number(); }
    [[nodiscard]] std::uint32_t first_number() const { return texts_ + keywords_; }
    [[nodiscard]] bool has_weights() const { return fields_[0].kind == FieldKind::weights; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

    /// Throws UsageError, listing the fields, if there is none of that name.
    [[nodiscard]] std::uint32_t number_of(std::string_view name) const;

    /// Such as "title, text, language (keyword), day (date)".
    [[nodiscard]] std::string describe() const;

    bool operator==(const Schema&) const = default;

private:
    std::vector<Field> fields_{{"contents"}};
    std::uint32_t texts_ = 1;
    std::uint32_t keywords_ = 0;
};

[[nodiscard]] std::string_view name_of(FieldKind kind);

}  // namespace mpindex
