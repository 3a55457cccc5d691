#pragma once

#include "pipeline/job.hpp"

namespace mpindex {

/// Cuts a stream, as it is read, into splits and perhaps slices. Where a slice ends depends on the input alone.
class StreamSplitter {
public:
    /// Reads past the grains of slices that an earlier run finished, calling `checkpoint` for each.
    StreamSplitter(const ReadStream& order, std::uint64_t memory_limit, std::uint64_t split_bytes,
                   const std::function<void()>& checkpoint);

    [[nodiscard]] bool is_ended() const { return ended_; }

    /// Swaps the next grain into `grain`. An empty stream has one empty grain.
    [[nodiscard]] ForwardedGrain next(Grain& grain);

private:
    void read_ahead();

    ReadStream order_;
    std::uint64_t split_bytes_;
    GrainReader reader_;
    Grain ahead_;  // one grain ahead, to know which is the last
    bool has_ahead_ = false;
    bool ended_ = false;
    SplitBounds bounds_;
    Position position_;
    std::uint64_t in_split_ = 0;
    std::uint64_t in_slice_ = 0;
    std::uint64_t disk_bytes_counted_ = 0;
};

}  // namespace mpindex
