#pragma once

#include <string>

#include "mpindex/progress.hpp"

namespace mpindex {

/// Writes one HTML page on an index and on the command that last wrote it, as an `Output`. The page needs no other file
/// and has no script.
void write_report(const std::string& index, const std::string& output, const Watch& watch = {});

}  // namespace mpindex
