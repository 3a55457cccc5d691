#pragma once

#include "pipeline/job.hpp"

namespace mpindex {

/// Checks the checksums of the slices that the master's `list` gives, in `folder`, on all ranks. Returns, on the
/// master, what is wrong with each slice that is damaged or missing, by its name.
[[nodiscard]] std::map<std::string, std::string> find_damage(Job& job, const fs::path& folder,
                                                             const std::function<std::vector<SliceInfo>()>& list);

/// The same for the whole commit in `folder`. Returns the first fault everywhere, or "".
[[nodiscard]] std::string find_damage_in_commit(Job& job, const fs::path& folder);

}  // namespace mpindex
