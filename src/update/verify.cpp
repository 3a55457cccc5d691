#include "base/meter.hpp"
#include "comm/call.hpp"
#include "comm/task_farm.hpp"
#include "index/held_commit.hpp"
#include "index/segment_check.hpp"
#include "pipeline/job.hpp"

namespace mpindex {
namespace {

JobSummary verify_on_rank(const std::string& index, const Communicator& ranks, unsigned threads) {
    Meter meter(relay_of(ranks).watch());
    std::optional<HeldCommit> held;
    const auto hold = [&]() -> const Manifest& { return held ? held->manifest : held.emplace(index).manifest; };
    if (can_start_threads(ranks))
        start_threads(ranks, threads > 0 ? threads : default_threads(bytes_of_slices(hold())));
    const auto read = [&] {
        if (const std::string fault = fault_in_skipped_list(index, hold()); !fault.empty()) throw CorruptFile(fault);
        return to_text(hold());
    };
    const Manifest manifest = parse_manifest(on_master(ranks, read), manifest_name);
    const auto tasks = manifest.segments();
    std::unique_ptr<SliceReader> reader;
    const auto check = [&](std::uint64_t task) {
        meter.check();
        const auto [slice, range] = tasks[task];
        if (!reader || reader->info() != *slice)
            reader = std::make_unique<SliceReader>(index, *slice, manifest.settings);
        const SegmentTotals totals =
            trapped([&] { return check_segment(*reader, range, manifest.settings, [&] { meter.check(); }); });
        reader->release_pages();
        return std::string(bytes_of(totals));
    };
    SegmentTotals totals;
    share_tasks(ranks, tasks.size(), check, [&](std::uint64_t task, const std::string& result) {
        totals += load<SegmentTotals>(result.data());
        const auto [slice, range] = tasks[task];
        if (range + 1 == slice->segments.size())
            check_totals(index, *slice, manifest.settings, std::exchange(totals, {}));
        meter.report("verifying", task + 1, tasks.size());
    });
    JobSummary summary{.seconds = meter.seconds(), .threads = threads_of(ranks)};
    describe_index(manifest, summary);
    return summary;
}

}  // namespace

JobSummary verify_index(const std::string& index, const Communicator& ranks, const Watch& watch, unsigned threads) {
    check_threads(ranks, threads);
    JobSummary summary;
    run_call(ranks, watch, [&](const Communicator& rank) {
        run_together(rank, [&] {
            JobSummary own = verify_on_rank(index, rank, threads);
            if (returns_to_caller(rank)) summary = std::move(own);
        });
    });
    return summary;
}

}  // namespace mpindex
