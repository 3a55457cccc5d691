#pragma once

#include <string_view>

namespace mpindex {

/// Decodes the character reference that `text` starts with, as HTML does, and returns its length. If there is none, it
/// writes the `&` and returns 1. It writes at most 6 bytes for every 5 that it reads.
std::size_t decode_entity(std::string_view text, char*& out);

}  // namespace mpindex
