#pragma once

#include <memory>

#include "input/stream/frame.hpp"

namespace mpindex {

/// Objects in an array, or one after another, however they are laid out in lines.
[[nodiscard]] std::unique_ptr<Framer> json_value_framer();

}  // namespace mpindex
