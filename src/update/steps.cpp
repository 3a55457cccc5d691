#include "update/steps.hpp"

#include <fmt/core.h>

#include "index/document_bitmap.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/launcher.hpp"

namespace mpindex {

JobSummary run_job(const char* command, const std::string& index, const JobOptions& options, const Communicator& ranks,
                   const std::function<JobSummary(Job&)>& steps) {
    JobSummary summary;
    // It outlives a failure until all ranks have stopped, or a late one would blame the folder that it removes.
    std::optional<Job> job;
    run_together(ranks, [&] { summary = steps(job.emplace(command, index, options, ranks)); });
    return summary;
}

void refuse_to_replace(const Job& job, std::string_view why) {
    throw Error(
        fmt::format("{} already holds an index{}; give --overwrite to replace it, append to it with `mpindex add`, or "
                    "name another folder",
                    job.index.string(), why));
}

void open_new_folder(Job& job, bool overwrite) {
    job.open_folder(IndexFolder::Use::create);
    if (overwrite || !job.folder().has_lost_manifest()) return;
    throw Error(
        fmt::format("{} holds an index whose {} is missing; restore that, or give --overwrite to replace the index",
                    job.index.string(), manifest_name));
}

void summarize_new_slices(Job& job, std::size_t first, const SliceBitmaps& losers) {
    Counts counts;
    for (const SliceInfo& slice : std::span(job.manifest.slices).subspan(first)) counts += slice.counts;
    for (const auto& [slice, bitmap] : losers) {
        counts.documents -= count_documents(bitmap);
        counts.skipped[std::string(duplicate_reason)] += count_documents(bitmap);
    }
    job.summary.documents_added = counts.documents;
    job.summary.documents_without_terms = counts.empty_documents;
    job.summary.skipped = counts.skipped;
    job.summary.tallies = counts.tallies;
}

}  // namespace mpindex
