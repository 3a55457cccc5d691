#pragma once

#include "export/live_index.hpp"
#include "mpindex/export.hpp"

namespace mpindex {

// Each is defined in the file of its format.

ExportSummary write_hadoop(const LiveIndex& index, const fs::path& output);
ExportSummary write_ciff(const LiveIndex& index, const fs::path& output);
ExportSummary write_pisa(const LiveIndex& index, const fs::path& output);

/// Throws Error if `count` of `what` is more than a 32-bit field of `format` can hold.
void require_fits(std::string_view format, std::string_view what, std::uint64_t count, std::uint64_t limit);

}  // namespace mpindex
