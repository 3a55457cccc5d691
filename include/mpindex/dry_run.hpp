#pragma once

// How a job would read its input: for each format its files, its mapping and its first record, and then what is left
// out or in doubt, and last the slices, files and bytes that it would write. These read only the start of each file
// and a sample of some megabytes, consume the start of a pipe, and leave no file.

#include <string>

#include "mpindex/build.hpp"

namespace mpindex {

/// `index` may be empty. A walk leaves that folder out.
[[nodiscard]] std::string describe_build(const std::string& index, const BuildOptions& options);

/// With the mapping that `index` records.
[[nodiscard]] std::string describe_add(const std::string& index, const AddOptions& options);

}  // namespace mpindex
