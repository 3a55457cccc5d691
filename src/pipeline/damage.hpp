#pragma once

#include "pipeline/job.hpp"

namespace mpindex {

/// Checks the checksums of the slices that the master's `list` gives, in `folder`, on all ranks. Returns, on the
/// master, what is wrong with each slice that is damaged or missing, by its name.
[[nodiscard]] std::map<std::string, std::string> find_damage(Job& job, const fs::path& folder,
                                                             const std::function<std::vector<SliceInfo>()>& list);

}  // namespace mpindex
