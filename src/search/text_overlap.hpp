#pragma once

#include "mpindex/overlap.hpp"

namespace mpindex {

/// Throws as `find_overlap` does, but for what is wrong with a text.
void check_overlap_options(const Index& index, const OverlapOptions& options);

/// The overlap with some slices alone. The options must have been checked, and the text must be UTF-8.
[[nodiscard]] Overlap overlap_in(const Index& index, SliceRange slices, std::string_view text,
                                 const OverlapOptions& options);

/// Joins the overlaps of one text with consecutive slices. There must be at least one.
[[nodiscard]] Overlap join_overlaps(std::vector<Overlap> parts, std::size_t max_ids);

}  // namespace mpindex
