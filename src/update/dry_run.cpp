#include "mpindex/dry_run.hpp"

#include "input/dry_run.hpp"
#include "pipeline/intake.hpp"
#include "update/steps.hpp"

namespace mpindex {

std::string describe_build(const std::string& index, const BuildOptions& options) {
    return describe_input(plan_input(index, options, Manifest{settings_of(options)}));
}

std::string describe_add(const std::string& index, const AddOptions& options) {
    return describe_input(plan_input(index, options, read_manifest(index)));
}

}  // namespace mpindex
