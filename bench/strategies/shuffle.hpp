#pragma once

#include <map>
#include <tuple>

#include "comm/exchange.hpp"
#include "index/manifest.hpp"

namespace mpindex::bench {

/// The part of MapReduce that the classic jobs share: it partitions records by term, sorts them, sends them to their
/// reducers, and merges them into segments. A record's value is a list of variable-byte numbers: a document, counted
/// from the mapper's first or from the one before it in the list, then its count, which may be left off the end if 1.
class Shuffle {
public:
    Shuffle(const Communicator& ranks, Exchange& exchange, std::uint32_t ranges);

    /// On the thread that receives.
    void receive(int from, Bytes message);

    /// `term` is padded. A term's records must come in document order.
    void emit(std::string_view term, std::uint64_t hash, std::string_view value);

    /// Sends what is left, and says how many documents this rank has mapped.
    void end_map(std::uint32_t documents);
    void wait_for_mappers();

    /// Writes and syncs the segment of a range, which must be this rank's: its number modulo the ranks.
    [[nodiscard]] SegmentInfo reduce(std::uint32_t range, const fs::path& path);

    [[nodiscard]] std::uint64_t bytes_emitted() const { return bytes_emitted_; }

private:
    struct Key {
        std::uint64_t prefix;
        std::uint32_t offset;
        std::uint32_t bytes;
    };
    struct Partition {
        Bytes records;
        Buffer<Key> keys;
    };

    void sort_keys(std::span<Key> keys, const char* records, std::size_t depth);
    void spill(std::uint32_t range);

    Exchange& exchange_;
    std::vector<Partition> partitions_;
    Buffer<Key> sort_space_;
    std::vector<std::uint32_t> runs_sent_;  // by rank
    std::uint64_t bytes_emitted_ = 0;

    std::map<std::tuple<std::uint32_t, int, std::uint32_t>, Bytes> runs_;  // by range, mapper and sequence
    std::map<int, std::uint32_t> documents_;                               // of the mappers that have ended
    std::size_t runs_announced_ = 0;
};

}  // namespace mpindex::bench
