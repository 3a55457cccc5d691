#pragma once

#include <functional>
#include <optional>

#include "index/manifest.hpp"
#include "index/skipped_record.hpp"
#include "invert/batch.hpp"
#include "invert/value_batch.hpp"

namespace mpindex {

/// Takes the parcel of one range. `first_document` is the flush's first, counted from the start of the split.
using ParcelSink = std::function<void(std::uint32_t range, std::uint32_t first_document, Bytes parcel)>;

/// Documents whose ids are `source:record`, in a file that starts before their split. Their ids cannot be hashed until
/// the master has counted the records before the split.
class DeferredIds {
public:
    void add(std::string_view source, std::uint32_t document, std::uint64_t record);

    /// How many parcels `send` gives each range.
    [[nodiscard]] std::uint32_t flushes() const { return (count_ + per_flush - 1) / per_flush; }
    void send(std::uint64_t records_before, std::uint32_t ranges, const ParcelSink& sink) const;

private:
    static constexpr std::uint32_t per_flush = 1 << 18;

    struct Streak {
        std::uint32_t first_document;
        std::uint32_t documents;
        std::uint64_t first_record;
    };

    std::string source_;
    std::vector<Streak> streaks_;
    std::uint32_t count_ = 0;
};

/// What a grain's record and line numbers count from.
struct GrainOrigin {
    Numbering before;
    bool relative = false;  ///< whether `before` itself counts from the start of the split, not of the file
};

struct InvertedSplit {
    Counts counts;
    std::uint32_t flushes = 0;          ///< parcels for each range, those of `deferred` included
    std::uint32_t crowded_flushes = 0;  ///< of those, the ones that no more memory would have spared
    DeferredIds deferred;
};

/// Turns the documents of one split after another into parcels, flushing whenever its memory is full.
/// How the parcels are cut depends on the memory; the segments made from them do not.
class SplitInverter {
public:
    SplitInverter(const IndexSettings& settings, std::uint64_t memory_bytes);

    void begin_split(std::uint32_t ranges, ParcelSink sink);

    /// The grain's rows of the document table go to range `number` modulo the ranges.
    void begin_grain(std::uint64_t number, const GrainOrigin& origin);

    /// An empty `id` stands for `source:record`. Throws MemoryTooSmall for a document that cannot fit.
    void add(std::string_view id, std::string_view source, std::uint64_t record, const Content& content);

    /// Lists and counts a skip. Its `next_document` is filled in here.
    void skip(SkippedRecord skipped);

    [[nodiscard]] Counts& counts() { return split_.counts; }
    [[nodiscard]] InvertedSplit finish_split();

private:
    /// A block of the document table that waits for its documents' statistics.
    struct WaitingBlock {
        ParcelBlockHeader header;
        std::uint32_t range = 0;
    };

    void close_block();
    void flush();
    void pack_blocks(std::span<Bytes> parcels);

    std::uint64_t side_bytes_limit_;
    std::uint32_t text_fields_;
    bool has_weights_;
    Batch batch_;
    std::optional<ValueBatch> values_;
    RunWriter run_;
    DocumentBlockEncoder encoder_;

    ParcelSink sink_;
    InvertedSplit split_;
    GrainOrigin origin_;
    std::uint32_t grain_range_ = 0;
    std::uint32_t documents_ = 0;  // in the split so far

    std::vector<Bytes> ids_;  // by range
    Bytes skipped_;
    Bytes directory_;
    std::vector<WaitingBlock> blocks_;
    Bytes block_bytes_;
    std::vector<DocumentStats> stats_;  // for each text field of the flushed documents whose block is not packed yet
};

}  // namespace mpindex
