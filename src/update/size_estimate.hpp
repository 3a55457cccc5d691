#pragma once

#include <cstdint>

#include "input/plan.hpp"
#include "mpindex/writing.hpp"

namespace mpindex {

/// What a job would write, apart from what its pipes hold.
struct SizeEstimate {
    std::uint64_t slices = 0;
    std::uint64_t segments = 0;
    std::uint64_t documents = 0;
    std::uint64_t bytes = 0;
    bool has_pipe = false;
};

/// Indexes a few megabytes from places all over the input, in a scratch file, and scales the result.
[[nodiscard]] SizeEstimate estimate_size(const InputPlan& plan, const IndexSettings& settings,
                                         const JobOptions& options);

}  // namespace mpindex
