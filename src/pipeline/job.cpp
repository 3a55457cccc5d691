#include "pipeline/job.hpp"

#include <fmt/core.h>

#include <bit>
#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "comm/task_farm.hpp"
#include "index/format.hpp"

namespace mpindex {

namespace {

/// What the master tells all ranks at the start.
struct JobSetup {
    std::string staging;  ///< the name of the job's folder
    std::string manifest;
    std::map<std::string, std::uint32_t> ranks_by_host;
};

MPINDEX_SERIALIZE(JobSetup, staging, manifest, ranks_by_host)

std::string commit_fingerprint(std::uint64_t fingerprint, std::string_view manifest) {
    return fmt::format("{:016x}{:016x}", fingerprint, hash_bytes(manifest));
}

}  // namespace

Job::Job(std::string command, const fs::path& index_path, const JobOptions& job_options, const Communicator& job_ranks)
    : index(index_path),
      options(job_options),
      ranks(job_ranks),
      meter({options.on_progress, options.stop}),
      cpu_seconds_before_(ProcessUsage::now().cpu_seconds) {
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

void Job::start(const std::function<void()>& prepare) {
    const auto setup = from_wire<JobSetup>(consult(ranks, host_name, [&](const std::vector<std::string>& hosts) {
        timeline.enter(Activity::read);
        JobSetup result;
        meter.check();
        prepare();
        result.staging = folder().staging().filename().string();
        result.manifest = to_text(manifest);
        for (const std::string& host : hosts) ++result.ranks_by_host[host];
        log.planning_seconds = timeline.seconds();
        timeline.enter(Activity::wait);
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
    memory = MemoryPlan(options.memory, setup.ranks_by_host.at(host_name()));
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
                      const std::function<void(std::uint64_t, std::string)>& collect) {
    const auto checked_work = [&](std::uint64_t task) {
        meter.check();
        return work(task);
    };
    mpindex::share_tasks(ranks, count, checked_work, [&](std::uint64_t task, std::string result) {
        collect(task, std::move(result));
        meter.report(stage, task + 1, count);
    });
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

void describe_index(const Manifest& manifest, JobSummary& summary) {
    summary.slices = manifest.slices.size();
    for (const SliceInfo& slice : manifest.slices) {
        summary.documents += slice.counts.documents - slice.deleted;
        summary.bytes += slice.bytes();
    }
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
        counters.peak_memory = usage.peak_memory;
        counters.cpu_seconds = usage.cpu_seconds - cpu_seconds_before_;
        timeline.write_to(counters);
        return to_wire(counters);
    };
    return from_wire<JobSummary>(consult(ranks, report, [&](const std::vector<std::string>& reports) {
        for (const std::string& each : reports) log.ranks.push_back(from_wire<RankLog>(each));
        log.seconds = timeline.seconds();
        log.slices_kept = summary.slices_kept;
        if (fingerprint) log.fingerprint = commit_fingerprint(*fingerprint, to_text(manifest));
        handle(leftovers);
        folder().commit(manifest, to_text(log));
        return finish_summary(leftovers);
    }));
}

}  // namespace mpindex
