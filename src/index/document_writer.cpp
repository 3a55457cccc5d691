#include "index/document_writer.hpp"

namespace mpindex {

DocumentWriter::DocumentWriter(SegmentWriter& segment, const SpillPolicy& spill, const Schema& schema)
    : segment_(segment),
      has_keywords_(schema.keywords() > 0),
      rows_(spill),
      index_(spill),
      spans_(spill),
      keywords_(spill),
      numbers_(spill),
      number_bounds_(spill),
      open_bounds_(schema.numbers()) {
    segment_.begin(Section::stored);
}

void DocumentWriter::end_span() {
    if (span_.documents > 0) spans_.append(bytes_of(span_));
}

void DocumentWriter::add(const DocumentBlock& block) {
    const std::uint32_t documents = block.size();
    if (block.first_document != span_.first_document + span_.documents) {
        end_span();
        span_ = {block.first_document, 0, span_.first_block + span_.blocks, 0, row_count_};
    }
    span_.documents += documents;
    ++span_.blocks;
    index_.append(bytes_of(DocumentIndexEntry{block.first_document, documents, rows_.size()}));

    for (const std::uint64_t number : {block.record_base, segment_.section_bytes(), block.stored.size()}) {
        append_varint(rows_.tail(), number);
    }
    if (has_keywords_) {
        append_varint(rows_.tail(), keywords_.size());
        append_varint(rows_.tail(), block.keywords.size());
        keywords_.append(block.keywords);
    }
    append_string(rows_.tail(), block.names);
    rows_.append(block.stats);
    segment_.append(block.stored);
    if (!open_bounds_.empty()) add_numbers(block);
    row_count_ += documents;
}

void DocumentWriter::add_numbers(const DocumentBlock& block) {
    numbers_.append(block.numbers);
    const char* at = block.numbers.data();
    for (std::uint64_t row = row_count_, end = row + block.size(); row < end; ++row) {
        for (NumberBounds& bounds : open_bounds_) {
            const auto value = load<std::int64_t>(at);
            at += sizeof value;
            if (value != no_value) bounds = {std::min(bounds.low, value), std::max(bounds.high, value)};
        }
        if ((row + 1) % rows_per_bound == 0) end_bounds();
    }
}

void DocumentWriter::end_bounds() {
    for (NumberBounds& bounds : open_bounds_) number_bounds_.append(bytes_of(std::exchange(bounds, {})));
}

void DocumentWriter::finish() {
    end_span();
    segment_.add(Section::documents, rows_);
    segment_.add(Section::document_index, index_);
    segment_.add(Section::document_spans, spans_);
    if (has_keywords_) segment_.add(Section::keywords, keywords_);
    if (open_bounds_.empty()) return;
    if (row_count_ % rows_per_bound != 0) end_bounds();
    segment_.add(Section::numbers, numbers_);
    segment_.add(Section::number_bounds, number_bounds_);
}

}  // namespace mpindex
