#pragma once

#include "mpindex/index.hpp"

namespace mpindex {

/// A value of a field, and how many matches in some slices have it.
struct TalliedValue {
    std::int64_t number = 0;  ///< orders a number or a date; 0 for a keyword
    std::string text;
    std::uint64_t documents = 0;
};

/// As Index::count_by, in no order.
[[nodiscard]] std::vector<TalliedValue> tally_values(const Index& index, const Query& query, std::string_view field,
                                                     const Scope& scope);

/// Adds up the tallies of equal values, and puts them in the order of Index::count_by.
[[nodiscard]] std::vector<ValueCount> rank_values(std::vector<TalliedValue> tallies);

}  // namespace mpindex
