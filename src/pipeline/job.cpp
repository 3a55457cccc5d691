#include "pipeline/job.hpp"

#include <fmt/core.h>

#include <bit>
#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "comm/call.hpp"
#include "comm/task_farm.hpp"
#include "index/format.hpp"

namespace mpindex {

namespace {

/// What the master tells all ranks at the start.
struct JobSetup {
    std::string staging;  ///< the name of the job's folder
    std::string manifest;
    std::map<std::string, std::uint32_t> ranks_by_host;
    std::string memory;  ///< the plan that threads share
    double planning_seconds = 0;
};

MPINDEX_SERIALIZE(JobSetup, staging, manifest, ranks_by_host, memory, planning_seconds)

std::string commit_fingerprint(std::uint64_t fingerprint, std::string_view manifest) {
    return fmt::format("{:016x}{:016x}", fingerprint, hash_bytes(manifest));
}

}  // namespace

unsigned default_threads(std::uint64_t work_bytes) {
    constexpr std::uint64_t files_per_thread = 8;
    const std::uint64_t worth = std::min(work_bytes / bytes_worth_a_thread, allowed_open_files() / files_per_thread);
    return threads_worth(static_cast<double>(worth));
}

Job::Job(std::string command, const fs::path& index_path, const JobOptions& job_options, const Communicator& job_ranks)
    : index(index_path), options(job_options), ranks(job_ranks), meter({options.on_progress, options.stop}) {
    log.command = std::move(command);
    if (index.empty() || index == "-") throw UsageError("an index is a folder; name one");
    if (options.partitions > max_ranges || (options.partitions > 0 && !std::has_single_bit(options.partitions))) {
        throw UsageError(fmt::format("--partitions takes a power of two up to {}", max_ranges));
    }
    const auto as_folder = [](const fs::path& path) {
        return fs::absolute(path / "x").lexically_normal().parent_path().string() + '/';
    };
    if (!options.scratch.empty() && as_folder(options.scratch).starts_with(as_folder(index))) {
        throw UsageError("--scratch must lie outside the index's folder; name another, or leave the option out");
    }
    if (options.slice_size > 0 && options.slice_size < 1024) throw UsageError("--slice-size takes at least 1K");
}

void Job::plan_threads() {
    const MemoryRequest request{options.memory, host_bytes};
    unsigned threads = options.threads;
    if (threads == 0)
        threads = MemoryPlan::threads_that_fit(request, std::min(default_threads(work_bytes), most_threads));
    memory = MemoryPlan(request, threads);
    start_threads(ranks, threads);
    summary.threads = threads_of(ranks);
}

void Job::start(const std::function<void()>& prepare) {
    const auto plan = [&] {
        timeline.enter(Activity::read);
        meter.check();
        prepare();
        log.planning_seconds = timeline.seconds();
        timeline.enter(Activity::wait);
    };
    const bool leads_threads = can_start_threads(ranks);
    if (leads_threads) {
        plan();
        plan_threads();
    }
    const auto setup = from_wire<JobSetup>(consult(ranks, host_name, [&](const std::vector<std::string>& hosts) {
        if (!leads_threads) plan();
        JobSetup result{folder().staging().filename().string(), to_text(manifest)};
        for (const std::string& host : hosts) ++result.ranks_by_host[host];
        if (leads_threads) result.memory = bytes_of(memory);
        result.planning_seconds = log.planning_seconds;
        return to_wire(result);
    }));
    if (!ranks.is_master()) manifest = parse_manifest(setup.manifest, manifest_name);
    staging = index / resume_name / setup.staging;
    if (!fs::is_directory(staging)) {
        throw IoError(
            fmt::format("this host cannot see the folder {} as rank 0 does; put the index on a file system "
                        "that all hosts share",
                        fs::absolute(index).string()));
    }
    if (setup.memory.empty()) {
        memory = MemoryPlan({options.memory, host_bytes, setup.ranks_by_host.at(host_name())}, 1);
    } else if (!leads_threads) {
        memory = load<MemoryPlan>(setup.memory.data());
        timeline.join_after(setup.planning_seconds);
    }
    choose_scratch();
}

bool Job::share(bool answer) const {
    return !on_master(ranks, [&] { return answer ? "yes" : ""; }).empty();
}

void Job::choose_scratch() {
    const char* const temporary = std::getenv("TMPDIR");
    if (!options.scratch.empty()) {
        scratch = options.scratch;
        boost::system::error_code reported_below;
        fs::create_directories(scratch, reported_below);
    } else if (temporary != nullptr && fs::is_directory(temporary) && !is_ram_disk(temporary)) {
        scratch = temporary;
    } else {
        scratch = staging;
    }
    // Better to fail now than when memory first runs out.
    (void)File::scratch(scratch);
}

void Job::share_manifest() {
    const std::string text = on_master(ranks, [&] { return to_text(manifest); });
    if (!ranks.is_master()) manifest = parse_manifest(text, manifest_name);
}

void Job::share_tasks(std::string_view stage, std::uint64_t count,
                      const std::function<std::string(std::uint64_t)>& work,
                      const std::function<void(std::uint64_t, std::string)>& collect, int most_ranks) {
    const auto checked_work = [&](std::uint64_t task) {
        meter.check();
        return work(task);
    };
    mpindex::share_tasks(
        ranks, count, checked_work,
        [&](std::uint64_t task, std::string result) {
            collect(task, std::move(result));
            meter.report(stage, task + 1, count);
        },
        most_ranks);
}

std::string Job::advise(std::uint64_t share, std::uint64_t needed) {
    const unsigned threads = threads_of(ranks);
    if (threads == 1 || options.threads > 0) return "run again with " + memory.memory_for(share, needed, threads);
    const unsigned fitting = std::min(memory.threads_for(share, needed), threads - 1);
    fewer_threads = std::max(fitting, 1U);
    return fmt::format("{} {}{}", fewer_threads_advice, fewer_threads,
                       fitting > 0 ? "" : " " + memory.memory_for(share, needed, 1));
}

void Job::note(const std::string& text) const {
    if (ranks.is_master() && options.on_note) options.on_note(text);
}

void Job::handle(Leftovers leftovers) {
    const std::vector<SliceInfo> slices = folder().waiting_slices();
    if (slices.empty()) return;
    std::uint64_t documents = 0;
    for (const SliceInfo& slice : slices) documents += slice.counts.documents;
    const std::string what = fmt::format("{} with {} of a job that did not finish",
                                         counted(slices.size(), "finished slice"), counted(documents, "document"));
    if (leftovers == Leftovers::discard) {
        folder().spend(slices);
        note(fmt::format("discarding {}; that job would now start afresh", what));
    } else {
        note(fmt::format("keeping {}; run that job again to resume it, or `mpindex compact` to free the space", what));
    }
}

bool Job::was_committed_with(std::uint64_t fingerprint) const {
    const std::optional<BuildLog> last = read_build_log(index);
    return last && last->fingerprint == commit_fingerprint(fingerprint, read_file(index / manifest_name));
}

std::uint64_t bytes_of_slices(const Manifest& manifest) {
    std::uint64_t bytes = 0;
    for (const SliceInfo& slice : manifest.slices) bytes += slice.bytes();
    return bytes;
}

void describe_index(const Manifest& manifest, JobSummary& summary) {
    summary.slices = manifest.slices.size();
    summary.bytes = bytes_of_slices(manifest);
    for (const SliceInfo& slice : manifest.slices) summary.documents += slice.counts.documents - slice.deleted;
}

std::string Job::finish_summary(Leftovers leftovers) {
    if (const std::size_t held = leftovers == Leftovers::discard ? folder().slices_kept_for_readers(manifest) : 0) {
        note(fmt::format("keeping {} for a reader that has the index open; `mpindex compact` frees the space later",
                         counted(held, "old slice")));
    }
    folder_.reset();
    describe_index(manifest, summary);
    summary.seconds = timeline.seconds();
    return to_wire(summary);
}

JobSummary Job::leave_unchanged(Leftovers leftovers) {
    summary.unchanged = true;
    return from_wire<JobSummary>(on_master(ranks, [&] {
        handle(leftovers);
        folder().settle();
        return finish_summary(leftovers);
    }));
}

/// The system counts memory and time by process, so its threads get equal shares of the master's figures.
void Job::share_usage() {
    const unsigned threads = threads_of(ranks);
    if (threads == 1) return;
    for (RankLog& rank : log.ranks) {
        rank.memory = counters.memory / threads;
        rank.peak_memory = counters.peak_memory / threads;
        rank.cpu_seconds = counters.cpu_seconds / threads;
    }
}

JobSummary Job::commit(Leftovers leftovers, std::optional<std::uint64_t> fingerprint) {
    const auto report = [&] {
        meter.check();
        if (ranks.is_master()) {
            timeline.enter(Activity::write);
            folder().stage_skipped(manifest);
        }
        const ProcessUsage usage = ProcessUsage::now();
        counters.host = host_name();
        counters.memory = memory.budget();
        // A calling program may have had a higher peak of its own.
        const bool has_peak = host_bytes == 0 || usage.peak_memory > usage_before_.peak_memory;
        counters.peak_memory = memory.counted(has_peak ? usage.peak_memory : usage.memory);
        counters.cpu_seconds = usage.cpu_seconds - usage_before_.cpu_seconds;
        timeline.write_to(counters);
        return to_wire(counters);
    };
    return from_wire<JobSummary>(consult(ranks, report, [&](const std::vector<std::string>& reports) {
        for (const std::string& each : reports) log.ranks.push_back(from_wire<RankLog>(each));
        share_usage();
        log.seconds = timeline.seconds();
        log.slices_kept = summary.slices_kept;
        if (fingerprint) log.fingerprint = commit_fingerprint(*fingerprint, to_text(manifest));
        handle(leftovers);
        relay_of(ranks).stop_repeating();
        meter.check();
        folder().commit(manifest, to_text(log));
        return finish_summary(leftovers);
    }));
}

}  // namespace mpindex
