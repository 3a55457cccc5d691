#pragma once

#include "pipeline/master.hpp"

namespace mpindex {

inline constexpr const char* marker_extension = ".finished";

[[nodiscard]] std::string marker_name(std::uint64_t fingerprint);

/// The finished slices that earlier runs left in an index's folder, by the fingerprint of their input and options.
/// Their positions count units from their own first.
[[nodiscard]] std::map<std::uint64_t, FinishedSlice> read_markers(const fs::path& index);

[[nodiscard]] std::vector<SliceInfo> marked_slices(const fs::path& index);

/// Marks a slice whose files are durable in the index's folder.
void write_marker(const fs::path& index, std::uint64_t fingerprint, const FinishedSlice& slice);

}  // namespace mpindex
