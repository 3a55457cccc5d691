#pragma once

#include <string>

#include "base/file.hpp"
#include "mpindex/progress.hpp"

namespace mpindex {

/// One HTML page on an index and on the command that last wrote it. The page needs no other file and has no script.
/// Without a sound build.json it says so and describes the index alone. Throws Error as IndexReader does.
[[nodiscard]] std::string report_page(const fs::path& index, const Watch& watch = {});

}  // namespace mpindex
