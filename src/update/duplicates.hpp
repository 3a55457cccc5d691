#pragma once

#include "commit/deletions.hpp"
#include "pipeline/job.hpp"

namespace mpindex {

/// What messages call the slices from each number on, where they come from several places.
using SliceOrigins = std::map<std::uint64_t, std::string>;

/// Finds the documents whose ids stand more than once, on all ranks. Slices before `first_new` have none among
/// themselves. Returns the losers on the master; with Duplicates::fail it throws Error instead.
[[nodiscard]] SliceBitmaps find_duplicates(Job& job, std::size_t first_new, Duplicates policy,
                                           const SliceOrigins& origins = {});

}  // namespace mpindex
