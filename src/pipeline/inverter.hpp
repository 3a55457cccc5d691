#pragma once

#include "pipeline/background.hpp"
#include "pipeline/job.hpp"

namespace mpindex {

/// All the parcels of one range of one slice.
struct MergeTask {
    struct Parcel {
        Position split;
        std::uint32_t sequence = 0;
        std::uint32_t first_document = 0;
        Blob blob;
    };

    std::uint32_t range = 0;
    std::shared_ptr<const SliceClosed> slice;
    std::deque<Parcel> parcels;
};

/// The inverter's side that receives. It never waits: what does not fit in memory goes to scratch.
class RunCollector {
public:
    using OnComplete = std::function<void(MergeTask)>;

    RunCollector(const Job& job, OnComplete on_complete);

    void take(const ParcelLabel& label, std::string_view body);
    void take(SliceClosed closed);

    [[nodiscard]] std::uint64_t spilled_bytes() const { return store_.spilled_bytes(); }

private:
    using Tasks = std::map<std::pair<Position, std::uint32_t>, MergeTask>;

    void pass_on_if_complete(Tasks::iterator task);

    int rank_;
    OnComplete on_complete_;
    BlobStore store_;
    Tasks tasks_;
};

/// The inverter's side that works: merges the parcels into a segment, and tells the master once that is on the disk.
void write_segment(MergeTask task, Job& job, Exchange& exchange, Background& disk);

/// Where the segments of a slice are written.
[[nodiscard]] fs::path staged_slice(const Job& job, Position slice);

}  // namespace mpindex
