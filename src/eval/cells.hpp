#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

// Names and numbers as people write them.
namespace mpindex {

using Names = std::span<const std::string_view>;
using Cells = std::vector<std::string_view>;

/// Compares names as people vary them: "Query-ID" is "query_id".
[[nodiscard]] bool same_name(std::string_view a, std::string_view b);

/// The place among `cells` of the earliest of `names` that is there.
[[nodiscard]] std::optional<std::size_t> find_name(const Cells& cells, Names names);

/// The whole of `text` as a number, with a decimal point or comma. Infinity is one; NaN is not.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace mpindex
