#include "base/meter.hpp"
#include "comm/task_farm.hpp"
#include "index/held_commit.hpp"
#include "index/segment_check.hpp"
#include "pipeline/job.hpp"

namespace mpindex {

JobSummary verify_index(const std::string& index, const Communicator& ranks, const Watch& watch) {
    JobSummary summary;
    run_together(ranks, [&] {
        Meter meter(watch);
        std::optional<HeldCommit> held;
        const auto read = [&] {
            const Manifest& commit = held.emplace(index).manifest;
            if (const std::string fault = fault_in_skipped_list(index, commit); !fault.empty())
                throw CorruptFile(fault);
            return to_text(commit);
        };
        const Manifest manifest = parse_manifest(on_master(ranks, read), manifest_name);
        const auto tasks = manifest.segments();
        std::unique_ptr<SliceReader> reader;
        const auto check = [&](std::uint64_t task) {
            meter.check();
            const auto [slice, range] = tasks[task];
            if (!reader || reader->info() != *slice)
                reader = std::make_unique<SliceReader>(index, *slice, manifest.settings);
            const SegmentTotals totals = check_segment(*reader, range, manifest.settings);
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
        describe_index(manifest, summary);
        summary.seconds = meter.seconds();
    });
    return summary;
}

}  // namespace mpindex
