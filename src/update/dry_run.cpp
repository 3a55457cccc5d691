#include "mpindex/dry_run.hpp"

#include "input/dry_run.hpp"
#include "pipeline/intake.hpp"

namespace mpindex {

std::string describe_build(const std::string& index, const BuildOptions& options) {
    Manifest manifest;
    manifest.settings.schema = schema_of(options.input);
    return describe_input(plan_input(index, options, manifest));
}

std::string describe_add(const std::string& index, const AddOptions& options) {
    return describe_input(plan_input(index, options, read_manifest(index)));
}

}  // namespace mpindex
