#include "pipeline/inverter.hpp"

#include <fmt/core.h>

#include "comm/call.hpp"
#include "invert/segment_builder.hpp"

namespace mpindex {

RunCollector::RunCollector(const Job& job, OnComplete on_complete)
    : rank_(job.ranks.rank()), on_complete_(std::move(on_complete)), store_(job.memory.runs(), job.scratch) {}

void RunCollector::take(const ParcelLabel& label, std::string_view body) {
    const auto task = tasks_.try_emplace({label.slice, label.range}).first;
    // Ranges are merged in order, so each few give their pages back just as the next segments need some. A virtual
    // machine takes several times as long to supply a page that it has not used lately.
    Blob blob = store_.keep(body, label.range / 4);
    task->second.parcels.push_back({label.split, label.sequence, label.first_document, std::move(blob)});
    pass_on_if_complete(task);
}

void RunCollector::take(SliceClosed closed) {
    const auto shared = std::make_shared<const SliceClosed>(std::move(closed));
    for (std::uint32_t range = 0; range < shared->slice.ranges; ++range) {
        if (shared->slice.inverter_of(range) != rank_) continue;
        const auto task = tasks_.try_emplace({shared->slice.begin, range}).first;
        task->second.range = range;
        task->second.slice = shared;
        pass_on_if_complete(task);
    }
}

void RunCollector::pass_on_if_complete(Tasks::iterator task) {
    if (task->second.slice && task->second.parcels.size() == task->second.slice->parcels) {
        on_complete_(std::move(tasks_.extract(task).mapped()));
    }
}

fs::path staged_slice(const Job& job, Position slice) {
    return job.staging / fmt::format("{}-{}", slice.unit, slice.grain);
}

void write_segment(MergeTask task, Job& job, Exchange& exchange, Background& disk) {
    // The threads of a process share its limit of open files.
    const std::size_t max_unsynced_files = std::clamp(256U / threads_of(job.ranks), 2U, 32U);
    job.timeline.enter(Activity::write);
    disk.wait_for(max_unsynced_files);
    job.timeline.enter(Activity::merge);

    std::ranges::sort(task.parcels, {},
                      [](const MergeTask::Parcel& parcel) { return std::pair(parcel.split, parcel.sequence); });
    std::vector<PlacedParcel> parcels;
    parcels.reserve(task.parcels.size());
    auto split = task.slice->splits.begin();
    for (MergeTask::Parcel& parcel : task.parcels) {
        while (split->begin != parcel.split) ++split;
        parcels.push_back({std::move(parcel.blob), split->base, split->base + parcel.first_document, split->before});
    }

    SegmentDone done{task.slice->slice.begin, task.range, {}};
    const fs::path folder = staged_slice(job, done.slice);
    make_folder(folder);
    const auto file = std::make_shared<File>(File::create(folder / segment_name(task.range)));
    done.info = build_segment(*file, std::move(parcels), job.manifest.settings,
                              {job.memory.work(), job.scratch, [&] { exchange.check(); }});
    ++job.counters.segments;
    disk.add([file, done, &exchange] {
        file->sync();
        file->close();
        exchange.send(0, encode(done));
    });
}

}  // namespace mpindex
