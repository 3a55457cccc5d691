#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "input/files/input_file.hpp"
#include "input/tally.hpp"
#include "mpindex/input_options.hpp"

namespace mpindex {

/// Visits the files that `arguments` name or hold, in input order, and returns the counts of what it left out.
/// Files that are to be listed as skipped come with their skip. Throws IoError for what cannot be read.
std::vector<Tally> walk_input(const std::vector<std::string>& arguments, const InputOptions& options,
                              const fs::path& output, const std::function<void(InputFile)>& visit);

}  // namespace mpindex
