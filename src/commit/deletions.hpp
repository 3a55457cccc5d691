#pragma once

#include "commit/index_folder.hpp"

namespace mpindex {

/// A bit per document, by the number of its slice in the manifest.
using SliceBitmaps = std::map<std::uint64_t, std::string>;

void mark_document(SliceBitmaps& bitmaps, const Manifest& manifest, std::uint64_t slice, std::uint32_t document);

/// Adds the marked documents to those that their slices have deleted, and returns how many are new.
std::uint64_t delete_marked(IndexFolder& folder, Manifest& manifest, SliceBitmaps marked);

}  // namespace mpindex
