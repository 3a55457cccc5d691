#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "index/document_block.hpp"
#include "index/slice_segments.hpp"

namespace mpindex {

struct DocumentName {
    std::string id;
    std::string source;
    std::uint64_t record = 0;
};

/// The documents of one slice, which its segments hold between them. Reads nothing until asked; any number of threads
/// may ask. Damage throws CorruptFile.
class DocumentTable {
public:
    /// How much of a block is read, and so checked. Each includes those before it.
    enum class Parts : std::uint8_t { rows, columns, whole };

    struct PlacedSpan : DocumentSpan {
        const SegmentFile* segment;
    };

    /// The segments and the schema must outlive it.
    DocumentTable(const SliceSegments& segments, std::uint32_t documents, const Schema& schema)
        : segments_(segments), documents_(documents), schema_(schema), fields_(schema.texts()) {}

    [[nodiscard]] std::uint32_t size() const { return documents_; }
    [[nodiscard]] const Schema& schema() const { return schema_; }

    /// The span, and the block, that hold `document`.
    [[nodiscard]] PlacedSpan span_of(std::uint32_t document) const;
    [[nodiscard]] DocumentBlock block_of(std::uint32_t document, Parts parts = Parts::rows) const {
        return block_of(span_of(document), document, parts);
    }
    [[nodiscard]] DocumentBlock block_of(const PlacedSpan& span, std::uint32_t document,
                                         Parts parts = Parts::rows) const;

    /// Calls `visit` for each block in document order.
    void for_each_block(const std::function<void(const DocumentBlock&)>& visit, Parts parts = Parts::rows) const;

    [[nodiscard]] DocumentName name(std::uint32_t document) const;

    /// Every document's length in a text field, in the one-byte code, and its exact statistics there. Each is read
    /// whole on first use: the norms from one segment, the statistics from all.
    [[nodiscard]] std::span<const std::uint8_t> norms(std::uint32_t field = 0) const;
    [[nodiscard]] std::span<const DocumentStats> stats(std::uint32_t field = 0) const;

private:
    struct LoadedField {
        std::atomic<bool> has_norms = false;
        std::atomic<bool> has_stats = false;
        const char* norms = nullptr;
        Buffer<DocumentStats> stats;
    };

    /// Which segment holds a span, and which of that segment's it is.
    struct SpanPlace {
        std::uint32_t first_document;
        std::uint32_t range;
        std::uint32_t number;
    };

    [[nodiscard]] const std::vector<SpanPlace>& places() const;
    [[nodiscard]] std::vector<SpanPlace> read_places() const;
    // Version 1, which has one field, keeps these with each segment's own documents alone.
    [[nodiscard]] std::vector<SpanPlace> gather_places() const;
    void gather_norms() const;

    [[nodiscard]] PlacedSpan span_at(const SpanPlace& place) const;
    [[nodiscard]] DocumentBlock read_block(const PlacedSpan& span, std::uint64_t number, Parts parts) const;

    const SliceSegments& segments_;
    std::uint32_t documents_;
    const Schema& schema_;
    mutable std::mutex loading_;
    mutable std::atomic<bool> has_places_ = false;
    mutable std::vector<SpanPlace> places_;
    mutable std::vector<LoadedField> fields_;
    mutable Buffer<std::uint8_t> gathered_norms_;
};

}  // namespace mpindex
