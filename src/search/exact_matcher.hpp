#pragma once

#include <memory>

#include "index/index_reader.hpp"
#include "search/checkpoint.hpp"
#include "search/matcher.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// Gives `score` for each place, overlapping ones included, at which the stored text of a field has the string, which
/// must outlive the matcher. The terms only narrow what is read. Null if they leave nothing.
[[nodiscard]] std::unique_ptr<Matcher> match_exact(const SliceReader& slice, const IndexSettings& settings,
                                                   std::uint32_t field, const ExactString& string, float score,
                                                   Checkpoint checkpoint);

}  // namespace mpindex
