#pragma once

#include "input/stream/byte_source.hpp"

namespace mpindex {

/// Decodes the format of Unix `compress`. It has no checksum and no end mark, so most damage goes unseen.
[[nodiscard]] SourcePtr decode_lzw(SourcePtr source);

}  // namespace mpindex
