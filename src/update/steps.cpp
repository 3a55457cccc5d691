#include "update/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/text.hpp"
#include "comm/call.hpp"
#include "index/document_bitmap.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/launcher.hpp"

namespace mpindex {
namespace {

/// The options for the ranks, whose callbacks go to the calling thread.
JobOptions relayed(const JobOptions& options, Relay& relay) {
    const Watch watch = relay.watch();
    JobOptions result{options.threads,    options.memory,     options.counts_own_memory, options.scratch,
                      options.partitions, options.slice_size, watch.on_progress,         {},
                      watch.stop};
    if (options.on_note) result.on_note = [&](const std::string& note) { relay.call([&] { options.on_note(note); }); };
    return result;
}

/// One command, which begins again with fewer threads if it chose too many for the memory that its input needs.
class Attempts {
public:
    Attempts(const char* command, const std::string& index, const JobOptions& options, const JobSteps& steps)
        : command_(command),
          index_(index),
          options_(options),
          steps_(steps),
          host_bytes_(options.counts_own_memory ? 0 : ProcessUsage::now().memory) {}

    JobSummary run(const Communicator& ranks) {
        const Watch watch{options_.on_progress, options_.stop};
        for (;;) {
            try {
                run_call(ranks, watch, [&](const Communicator& rank) { run_rank(rank); });
                return summary_;
            } catch (const Error& error) {
                const bool wants_fewer = std::string_view(error.what()).contains(fewer_threads_advice);
                if (!wants_fewer || !can_repeat_ || fewer_threads_ >= most_threads_) throw;
            }
            most_threads_ = fewer_threads_;
            if (!options_.on_note) continue;
            options_.on_note(fmt::format("going on with {}, since some of the input needs more memory for each",
                                         counted(most_threads_, "thread")));
        }
    }

private:
    void run_rank(const Communicator& ranks) {
        // These outlive a failure until all ranks have stopped, or a late one would blame the folder that it removes.
        std::optional<JobOptions> options;
        std::optional<Job> job;
        try {
            run_together(ranks, [&] {
                job.emplace(command_, index_, options.emplace(relayed(options_, relay_of(ranks))), ranks);
                job->host_bytes = host_bytes_;
                job->most_threads = most_threads_;
                JobSummary summary = steps_(*job);
                if (returns_to_caller(ranks)) summary_ = std::move(summary);
            });
        } catch (const Error&) {
            const std::lock_guard lock(mutex_);
            if (job && job->fewer_threads > 0) fewer_threads_ = std::min(fewer_threads_, job->fewer_threads);
            if (job && !job->can_repeat) can_repeat_ = false;
            throw;
        }
    }

    const char* command_;
    const std::string& index_;
    const JobOptions& options_;
    const JobSteps& steps_;
    std::uint64_t host_bytes_;
    unsigned most_threads_ = UINT_MAX;
    JobSummary summary_;

    std::mutex mutex_;
    unsigned fewer_threads_ = UINT_MAX;
    bool can_repeat_ = true;
};

}  // namespace

JobSummary run_job(const char* command, const std::string& index, const JobOptions& options, const Communicator& ranks,
                   const JobSteps& steps) {
    check_threads(ranks, options.threads);
    return Attempts(command, index, options, steps).run(ranks);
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
