#pragma once

#include <string_view>

namespace mpindex::test {

/// Says that the running case lacks a sample, tool or library; the caller then returns. Tag such a case [optional]:
/// CTest then runs it apart from its folder, and lists it as skipped.
void skip(std::string_view why);

}  // namespace mpindex::test
