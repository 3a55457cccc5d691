#pragma once

#include <climits>

#include "base/host.hpp"
#include "base/meter.hpp"
#include "commit/index_folder.hpp"
#include "mpindex/build.hpp"
#include "pipeline/memory_plan.hpp"
#include "pipeline/messages.hpp"
#include "pipeline/timeline.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(RankLog, host, memory, peak_memory, cpu_seconds, text_bytes, parcel_bytes, bytes_sent, bytes_received,
                  bytes_spilled, splits, flushes, segments, step_seconds, timeline)
MPINDEX_SERIALIZE(JobSummary, unchanged, seconds, threads, documents_added, documents_without_terms, skipped, tallies,
                  documents_deleted, text_bytes, slices_kept, documents, slices, bytes, mapping)

/// With less to do, starting a thread takes about as long as it saves.
inline constexpr std::uint64_t bytes_worth_a_thread = std::uint64_t{4} << 20;

inline constexpr std::string_view fewer_threads_advice = "run again with --threads";

/// The threads for a job of so many bytes, if memory is no limit.
[[nodiscard]] unsigned default_threads(std::uint64_t work_bytes);

/// What one rank holds during a command that writes an index. All ranks make the same calls.
class Job {
public:
    /// What becomes of the finished slices that another job left. A note tells the user either way.
    enum class Leftovers : bool { keep, discard };

    /// Throws UsageError for a wrong option.
    Job(std::string command, const fs::path& index, const JobOptions& options, const Communicator& ranks);

    /// The master runs `prepare`, which opens the folder and sets `manifest` and `work_bytes`. If the process is
    /// alone, the other ranks then start as threads. At the end every rank has that manifest, a memory plan and a
    /// scratch folder.
    void start(const std::function<void()>& prepare);

    /// Returns the master's answer everywhere.
    [[nodiscard]] bool share(bool answer) const;

    /// Gives every rank the master's `manifest`.
    void share_manifest();

    /// The task farm's call, with progress and cancellation. `stage` is a literal.
    void share_tasks(std::string_view stage, std::uint64_t count, const std::function<std::string(std::uint64_t)>& work,
                     const std::function<void(std::uint64_t, std::string)>& collect, int most_ranks = INT_MAX);

    /// Commits the master's `manifest`, and returns its `summary` everywhere. A `fingerprint` of the inputs and options
    /// lets the same command see later that it has nothing to do.
    [[nodiscard]] JobSummary commit(Leftovers leftovers, std::optional<std::uint64_t> fingerprint = {});

    /// Returns the master's `summary` everywhere, committing nothing.
    [[nodiscard]] JobSummary leave_unchanged(Leftovers leftovers);

    /// Whether the current commit was made with this fingerprint.
    [[nodiscard]] bool was_committed_with(std::uint64_t fingerprint) const;

    /// Names the options that would make a share of the memory plan one of `needed` bytes, and sets `fewer_threads`.
    [[nodiscard]] std::string advise(std::uint64_t share, std::uint64_t needed);

    /// Does nothing but on the master.
    void note(const std::string& text) const;

    // On the master only.
    void open_folder(IndexFolder::Use use) { folder_ = std::make_unique<IndexFolder>(index, use); }
    [[nodiscard]] IndexFolder& folder() const { return *folder_; }
    JobSummary summary;
    BuildLog log;
    std::uint64_t work_bytes = 0;  ///< about how much it will read
    bool can_repeat = true;        ///< not so if its input can be read only once

    // Set before `start`.
    std::uint64_t host_bytes = 0;      ///< what the calling program holds, and the memory plan leaves out
    unsigned most_threads = UINT_MAX;  ///< if the options name no number

    /// If not 0, this rank has met input that needs fewer threads than the job chose.
    unsigned fewer_threads = 0;

    const fs::path index;
    const JobOptions& options;
    const Communicator& ranks;
    Manifest manifest;
    fs::path staging;
    fs::path scratch;
    MemoryPlan memory;
    Meter meter;
    Timeline timeline;
    RankLog counters;

private:
    void plan_threads();
    void share_usage();
    void choose_scratch();
    void handle(Leftovers leftovers);
    [[nodiscard]] std::string finish_summary(Leftovers leftovers);

    std::unique_ptr<IndexFolder> folder_;
    ProcessUsage usage_before_ = ProcessUsage::now();
};

[[nodiscard]] std::uint64_t bytes_of_slices(const Manifest& manifest);

/// Sets what a summary says of the index as a whole.
void describe_index(const Manifest& manifest, JobSummary& summary);

}  // namespace mpindex
