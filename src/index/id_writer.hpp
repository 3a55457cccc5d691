#pragma once

#include "codec/bit_packing.hpp"
#include "index/segment_writer.hpp"

namespace mpindex {

/// Writes a segment's ids: full blocks packed, and the rest as they are.
class IdWriter {
public:
    IdWriter(SegmentWriter& segment, const SpillPolicy& spill);

    /// Entries come in their order.
    void add(IdEntry entry) {
        held_[count_++] = entry;
        if (count_ == block_size) write_block();
    }
    void finish();

private:
    void write_block();

    SegmentWriter& segment_;
    SpillBuffer index_;
    std::array<IdEntry, block_size> held_{};
    std::size_t count_ = 0;
};

}  // namespace mpindex
