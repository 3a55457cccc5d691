#pragma once

#include "input/reading.hpp"

namespace mpindex::test {

/// A file, the documents that it gives, and parts of what its skips say.
struct FormatCase {
    std::string name;
    std::string bytes;
    std::string documents;
    Strings skip_parts;
    InputOptions options;
};

/// Each case must come out the same whole, and cut into byte ranges or grains of a few bytes.
void check_cases(const std::vector<FormatCase>& cases);

}  // namespace mpindex::test
