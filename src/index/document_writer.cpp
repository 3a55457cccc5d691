#include "index/document_writer.hpp"

namespace mpindex {

DocumentWriter::DocumentWriter(SegmentWriter& segment, const SpillPolicy& spill)
    : segment_(segment), rows_(spill), index_(spill), spans_(spill), norms_(spill) {
    segment_.begin(Section::stored);
}

void DocumentWriter::end_span() {
    if (span_.documents > 0) spans_.append(bytes_of(span_));
}

void DocumentWriter::add(const DocumentBlock& block) {
    const auto documents = static_cast<std::uint32_t>(block.norms.size());
    if (block.first_document != span_.first_document + span_.documents) {
        end_span();
        span_ = {block.first_document, 0, span_.first_block + span_.blocks, 0, norms_.size()};
    }
    span_.documents += documents;
    ++span_.blocks;
    norms_.append(block.norms);
    index_.append(bytes_of(DocumentIndexEntry{block.first_document, documents, rows_.size()}));

    for (const std::uint64_t number : {block.record_base, segment_.section_bytes(), block.stored.size()}) {
        append_varint(rows_.tail(), number);
    }
    append_string(rows_.tail(), block.names);
    rows_.append(block.stats);
    segment_.append(block.stored);
}

void DocumentWriter::finish() {
    end_span();
    segment_.add(Section::documents, rows_);
    segment_.add(Section::document_index, index_);
    segment_.add(Section::document_spans, spans_);
    segment_.add(Section::norms, norms_);
}

}  // namespace mpindex
