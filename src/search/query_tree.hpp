#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpindex {

/// What a clause means to its group. Scores are added in this order.
enum class ClauseRole : std::uint8_t { required, optional, excluded };

struct QueryTerm {
    std::string text;
    std::uint32_t offset = 0;  ///< in positions from the first term of its phrase

    auto operator<=>(const QueryTerm&) const = default;
};

/// An analysed query.
struct QueryNode {
    enum class Kind : std::uint8_t {
        words,   ///< one term, or several that make a phrase
        prefix,  ///< any term that starts with the first one given, or is the second
        group,   ///< its required clauses; without any, one of the optional; without those, every document
    };

    Kind kind = Kind::group;
    ClauseRole role = ClauseRole::optional;
    std::vector<QueryTerm> terms;
    std::uint32_t slop = 0;
    float weight = 1;                ///< of words or a prefix: its boosts, summed over its repeats in the group
    std::vector<QueryNode> clauses;  ///< a group without any matches nothing
};

}  // namespace mpindex
