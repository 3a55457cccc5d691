#pragma once

#include "search/query_builder.hpp"

namespace mpindex {

/// The nodes of a query that came as a tree. Throws QueryError.
[[nodiscard]] MaybeNode build_tree(const Clause& root, QueryBuilder& builder);

}  // namespace mpindex
