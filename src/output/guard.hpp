#pragma once

#include <span>
#include <string>

#include "base/file.hpp"

namespace mpindex {

/// Returns `output`. Throws UsageError if writing it would replace one of `inputs` or a file that `index` was built
/// from, or would replace or pass for a part of any index.
const fs::path& guarded(const fs::path& output, const fs::path& index, std::span<const std::string> inputs);

}  // namespace mpindex
