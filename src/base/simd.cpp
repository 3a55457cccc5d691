#include "base/simd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Asked once, since Highway reports only the forced target while there is one.
const std::vector<std::int64_t>& available_targets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
    std::vector<std::string> names;
    for (const std::int64_t target : available_targets()) names.emplace_back(hwy::TargetName(target));
    return names;
}

void force_simd_target(std::string_view name) {
    const auto& targets = available_targets();
    const auto named = std::ranges::find_if(targets, [wanted = std::string(name)](std::int64_t target) {
        return strcasecmp(hwy::TargetName(target), wanted.c_str()) == 0;
    });
    if (named == targets.end() && !name.empty()) {
        throw UsageError(fmt::format("MPINDEX_SIMD: there is no target '{}' on this processor; choose from {}", name,
                                     fmt::join(simd_targets(), ", ")));
    }
    hwy::SetSupportedTargetsForTest(name.empty() ? 0 : *named);
}

void apply_simd_environment() {
    [[maybe_unused]] static const bool applied = [] {
        if (const char* name = std::getenv("MPINDEX_SIMD")) force_simd_target(name);
        return true;
    }();
}

}  // namespace mpindex
