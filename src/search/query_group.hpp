#pragma once

#include <optional>
#include <vector>

#include "search/query_tree.hpp"

namespace mpindex {

/// Nothing stands for a part of a query that gives no term, such as a stop word, and so drops out.
using MaybeNode = std::optional<QueryNode>;

[[nodiscard]] bool matches_nothing(const QueryNode& node);

/// A group that excludes nothing.
[[nodiscard]] QueryNode every_document();

/// Gathers clauses into the plainest node that means the same: repeats become one clause of greater weight, and
/// alternatives among alternatives lose their own group.
class QueryGroup {
public:
    void add(MaybeNode clause, ClauseRole role = ClauseRole::optional);

    /// The result is optional, as any clause is until it is added to a group.
    [[nodiscard]] MaybeNode finish();

private:
    std::vector<QueryNode> clauses_;
    bool lost_required_ = false;
    bool lost_optional_ = false;
};

}  // namespace mpindex
