#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mpindex/query.hpp"
#include "search/term_pattern.hpp"

namespace mpindex {

/// A field's number in the schema. Nothing stands for each text field that is searched.
using QueryField = std::optional<std::uint32_t>;

struct QueryTerm {
    std::string text;
    std::uint32_t offset = 0;  ///< in positions from the first term of its phrase

    auto operator<=>(const QueryTerm&) const = default;
};

struct ExactString;

/// An analysed query.
struct QueryNode {
    enum class Kind : std::uint8_t {
        words,    ///< one term, or several that make a phrase
        pattern,  ///< any term of the pattern, in a text or keyword field
        exact,    ///< a string in the stored text of a text field
        keyword,  ///< the one term, in a keyword field
        range,    ///< a value from `low` to `high`, in a number or date field
        group,    ///< its required clauses; without any, one of the optional; without those, every document
    };

    Kind kind = Kind::group;
    ClauseRole role = ClauseRole::optional;
    std::vector<QueryTerm> terms;
    std::uint32_t slop = 0;
    float weight = 1;                ///< of all but a group: its boosts, summed over its repeats in the group
    std::vector<QueryNode> clauses;  ///< a group without any matches nothing
    QueryField field{};
    std::shared_ptr<const TermPattern> pattern{};
    std::int64_t low = 0;  ///< a column value above `no_value`; a range that ends before it matches nothing
    std::int64_t high = 0;
    std::shared_ptr<const ExactString> exact{};
};

/// A string, and what every field that holds it must have among its terms.
struct ExactString {
    std::string text;
    std::vector<QueryNode> phrases;  ///< of kind `words`
    std::vector<TermPattern> patterns;
};

}  // namespace mpindex
