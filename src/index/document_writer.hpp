#pragma once

#include "index/document_block.hpp"
#include "index/segment_writer.hpp"

namespace mpindex {

/// Writes a segment's share of the document table.
class DocumentWriter {
public:
    DocumentWriter(SegmentWriter& segment, const SpillPolicy& spill);

    /// Blocks come in document order.
    void add(const DocumentBlock& block);
    void finish();

private:
    void end_span();

    SegmentWriter& segment_;
    SpillBuffer rows_;
    SpillBuffer index_;
    SpillBuffer spans_;
    SpillBuffer norms_;
    DocumentSpan span_;
};

}  // namespace mpindex
