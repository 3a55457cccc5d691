#pragma once

#include <functional>

#include "input/files/archive.hpp"
#include "input/files/input_file.hpp"

namespace mpindex {

using MemberVisitor = std::function<void(InputFile)>;

/// Visits the members of a plain tar or a zip in the order of their bytes, as files that ranks can read independently.
/// It visits none, and returns false, if one cannot be read in place; or throws BadInput, if the archive is damaged.
[[nodiscard]] bool list_members(const InputFile& archive, ArchiveKind kind, const MemberVisitor& visit);

}  // namespace mpindex
