#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpindex {

/// The Highway targets that both this program and this processor have, best first.
[[nodiscard]] std::vector<std::string> simd_targets();

/// Makes all later vector code use one of `simd_targets()`, or the best again if `name` is empty.
/// Throws UsageError for any other name. Call it while no other thread is at work.
void force_simd_target(std::string_view name);

/// Forces the target that the environment variable MPINDEX_SIMD names, if any. Only the first call acts.
void apply_simd_environment();

}  // namespace mpindex
