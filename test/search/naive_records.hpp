#pragma once

// Records with two text fields, a keyword, a number and a date, and queries that are answered by scanning them.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/random.hpp"

namespace mpindex::test {

inline constexpr std::array<const char*, 2> record_text_fields{"title", "text"};

struct NaiveRecord {
    std::string id;
    std::array<std::vector<std::vector<int>>, 2> texts;  ///< by field: the words of each of its texts
    std::vector<std::string> tags;                       ///< may repeat one
    std::optional<double> price;
    std::optional<int> hour;  ///< from the start of 2024 in UTC; the key is `day`
    std::string json;         ///< says "no value" in each of the ways that JSON has
};

/// Some of its values depend on `number`, as those of a sorted collection do.
[[nodiscard]] NaiveRecord random_record(Random& random, std::size_t number);

/// The values of the field tag, price or day, as an index shows them and in their order.
[[nodiscard]] std::vector<std::string> shown_values(const NaiveRecord& record, const std::string& field);

struct NaiveSearch {
    std::span<const NaiveRecord> records;
    std::string model = "bm25";           ///< only bm25, bm25f, impact, ql and tfidf get their scores
    std::array<double, 2> weights{1, 1};  ///< 0 for a field that is not searched
};

/// By record; nothing where it does not match.
using NaiveScores = std::vector<std::optional<double>>;

struct RecordQuery {
    std::string text;
    std::function<NaiveScores(const NaiveSearch&)> scan;
};

/// A keyword, or a range of numbers or dates, which may match nearly all records or nearly none.
[[nodiscard]] RecordQuery random_condition(Random& random);

/// `field` is that of the group around it.
[[nodiscard]] RecordQuery random_record_query(Random& random, int depth = 2, std::optional<std::size_t> field = {});

}  // namespace mpindex::test
