#pragma once

#include "input/skip.hpp"
#include "input/stream/frame.hpp"

namespace mpindex {

/// The skip that a bad record's frame stands for.
[[nodiscard]] BadInput fault_of(Frame frame);

}  // namespace mpindex
