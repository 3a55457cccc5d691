#pragma once

#include <cstddef>
#include <functional>

namespace mpindex {

inline constexpr std::size_t overlapped_calls = 16;

/// Makes `call(i)` for each i below `count`, up to `overlapped_calls` at a time. It is for calls that mostly wait, as
/// each look at a file does on a shared file system. If any throw, the error of the lowest i is thrown at the end.
void overlap_waits(std::size_t count, const std::function<void(std::size_t)>& call);

}  // namespace mpindex
