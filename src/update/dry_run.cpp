#include "mpindex/dry_run.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "input/dry_run.hpp"
#include "pipeline/intake.hpp"
#include "update/size_estimate.hpp"
#include "update/steps.hpp"

namespace mpindex {
namespace {

std::string size_text(const SizeEstimate& size, std::string_view verb) {
    if (size.documents == 0) return size.has_pipe ? "a pipe's size is unknown, and so is that of its index\n" : "";
    return fmt::format("would {} {} in {}: about {} for {}{}\n", verb, counted(size.slices, "slice"),
                       counted(size.segments, "file"), human_bytes(size.bytes), counted(size.documents, "document"),
                       size.has_pipe ? ", without what is piped" : "");
}

std::string describe_job(const std::string& index, const AddOptions& options, const Manifest& manifest,
                         std::string_view verb) {
    const InputPlan plan = plan_input(index, options, manifest);
    const std::string reading = describe_input(plan);
    return reading + size_text(estimate_size(plan, manifest.settings, options), verb);
}

}  // namespace

std::string describe_build(const std::string& index, const BuildOptions& options) {
    return describe_job(index, options, Manifest{settings_of(options)}, "write");
}

std::string describe_add(const std::string& index, const AddOptions& options) {
    return describe_job(index, options, read_manifest(index), "add");
}

}  // namespace mpindex
