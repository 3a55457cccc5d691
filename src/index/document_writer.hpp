#pragma once

#include "index/document_block.hpp"
#include "index/segment_writer.hpp"

namespace mpindex {

/// Writes a segment's share of the document table.
class DocumentWriter {
public:
    DocumentWriter(SegmentWriter& segment, const SpillPolicy& spill, const Schema& schema = {});

    /// Blocks come in document order.
    void add(const DocumentBlock& block);
    void finish();

private:
    void end_span();
    void add_numbers(const DocumentBlock& block);
    void end_bounds();

    SegmentWriter& segment_;
    bool has_keywords_;
    SpillBuffer rows_;
    SpillBuffer index_;
    SpillBuffer spans_;
    SpillBuffer keywords_;
    SpillBuffer numbers_;
    SpillBuffer number_bounds_;
    std::vector<NumberBounds> open_bounds_;  // for each number field
    std::uint64_t row_count_ = 0;
    DocumentSpan span_;
};

}  // namespace mpindex
