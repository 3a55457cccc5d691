#pragma once

#include <string>

#include "base/file.hpp"

namespace mpindex {

/// The whole of a small file or pipe, or of standard input for "-": decompressed, without a byte order mark, and
/// converted to UTF-8 if that mark says UTF-16 or UTF-32. The text is not validated, and its line ends are as they
/// were. Throws IoError if it cannot be read, and Error if it is damaged.
[[nodiscard]] std::string read_text_file(const fs::path& path);

}  // namespace mpindex
