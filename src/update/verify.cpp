#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "comm/task_farm.hpp"
#include "index/segment_check.hpp"
#include "pipeline/job.hpp"

namespace mpindex {
namespace {

void verify_skipped_list(const fs::path& index, const Manifest& manifest) {
    const std::optional<fs::path> list = skipped_list_path(index);
    if (list && (fs::exists(*list) ? hash_file(*list) : 0) != manifest.skipped_checksum) {
        throw CorruptFile(fmt::format(
            "{} is damaged: it is not the list that the manifest records; restore it, or build again with --overwrite",
            list->string()));
    }
}

}  // namespace

JobSummary verify_index(const std::string& index, const Communicator& ranks) {
    JobSummary summary;
    run_together(ranks, [&] {
        const Timeline clock;
        const Manifest manifest = parse_manifest(on_master(ranks,
                                                           [&] {
                                                               const Manifest read = read_manifest(index);
                                                               verify_skipped_list(index, read);
                                                               return to_text(read);
                                                           }),
                                                 manifest_name);
        const auto tasks = manifest.segments();
        std::unique_ptr<SliceReader> reader;
        const auto check = [&](std::uint64_t task) {
            const auto [slice, range] = tasks[task];
            if (!reader || reader->info() != *slice)
                reader = std::make_unique<SliceReader>(index, *slice, manifest.settings.postings);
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
        });
        describe_index(manifest, summary);
        summary.seconds = clock.seconds();
    });
    return summary;
}

}  // namespace mpindex
