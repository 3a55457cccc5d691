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

/// What stands before the name of a pipe in its sources, since that name says nothing of what it holds.
[[nodiscard]] std::string folder_of_pipes(const KnownRoots& known_roots);

/// Hashes of where an argument lies, together with the name that it has in sources.
struct ArgumentPlace {
    std::uint64_t own = 0;
    std::uint64_t of_folder = 0;  ///< what the folder of a file would have, as the only argument
};

/// Of a longer list, only so many and one more get their places.
inline constexpr std::size_t most_placed_arguments = 4096;

struct WalkSummary {
    std::vector<Tally> tallies;  ///< of what was left out
    std::string root;            ///< the folder whose name is not in front of its files' sources, if there is one
    std::vector<ArgumentPlace> places;  ///< of the arguments, pipes aside
};

/// Visits the files that `arguments` name or hold, in input order. Files that are to be listed as skipped come with
/// their skip. Throws IoError for what cannot be read.
WalkSummary walk_input(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
                       const KnownRoots& known_roots, const std::function<void(InputFile)>& visit);

}  // namespace mpindex
