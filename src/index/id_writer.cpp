#include "index/id_writer.hpp"

#include "codec/patched_block.hpp"

namespace mpindex {

IdWriter::IdWriter(SegmentWriter& segment, const SpillPolicy& spill) : segment_(segment), index_(spill) {
    segment_.begin(Section::id_blocks);
}

void IdWriter::write_block() {
    index_.append(bytes_of(IdIndexEntry{held_.back().hash, segment_.section_bytes()}));
    std::array<std::array<std::uint32_t, block_size>, 3> parts;
    auto& [high_steps, lows, documents] = parts;
    for (std::size_t i = 0; i < block_size; ++i) {
        const std::uint64_t hash = held_[i].hash;
        const std::uint64_t next = held_[std::min(i + 1, block_size - 1)].hash;
        high_steps[i] = static_cast<std::uint32_t>((next >> id_low_bits) - (hash >> id_low_bits));
        lows[i] = hash % (1U << id_low_bits);
        documents[i] = held_[i].document;
    }
    Bytes& out = segment_.tail();
    for (const auto& part : parts) out.set_end(put_patched_block(part.data(), out.room(patched_block_room)));
    segment_.settle();
    count_ = 0;
}

void IdWriter::finish() {
    segment_.add(Section::id_index, index_);
    segment_.begin(Section::ids);
    segment_.append({reinterpret_cast<const char*>(held_.data()), count_ * sizeof(IdEntry)});
}

}  // namespace mpindex
