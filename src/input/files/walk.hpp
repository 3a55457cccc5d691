#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "input/files/input_file.hpp"
#include "input/tally.hpp"
#include "mpindex/input_options.hpp"

namespace mpindex {

/// When documents are added to an index: the folders whose names are not in front of their files' sources in it.
using KnownRoots = std::optional<std::vector<std::string>>;

struct WalkSummary {
    std::vector<Tally> tallies;  ///< of what was left out
    std::string root;            ///< the folder whose name is not in front of its files' sources, if there is one
};

/// Visits the files that `arguments` name or hold, in input order. Files that are to be listed as skipped come with
/// their skip. Throws IoError for what cannot be read.
WalkSummary walk_input(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
                       const KnownRoots& known_roots, const std::function<void(InputFile)>& visit);

}  // namespace mpindex
