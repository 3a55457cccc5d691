#include "index/document_table.hpp"

#include <algorithm>

#include "index/load_once.hpp"

namespace mpindex {

DocumentBlock DocumentTable::read_block(const PlacedSpan& span, std::uint64_t number, Parts parts) const {
    const SegmentFile& segment = *span.segment;
    const auto entry = segment.at<DocumentIndexEntry>(Section::document_index, number);
    const std::uint64_t end = number + 1 < segment.count<DocumentIndexEntry>(Section::document_index)
                                  ? segment.at<DocumentIndexEntry>(Section::document_index, number + 1).offset
                                  : segment.size(Section::documents);
    const char* at = segment.read(Section::documents, entry.offset, end - entry.offset);
    const char* const rows_end = at + (end - entry.offset);

    DocumentBlock block{entry.first_document, get_varint(at)};
    const auto placed_part = [&](Section section, Parts read_from) {
        const std::uint64_t offset = get_varint(at);
        const std::uint64_t bytes = get_varint(at);
        return parts >= read_from ? std::string_view(segment.read(section, offset, bytes), bytes) : std::string_view();
    };
    const auto part_by_rows = [&](Section section, std::uint64_t row_bytes) {
        const std::uint64_t row = span.first_row + (entry.first_document - span.first_document);
        const std::uint64_t bytes = entry.documents * row_bytes;
        return std::string_view(segment.read(section, row * row_bytes, bytes), bytes);
    };
    block.stored = placed_part(Section::stored, Parts::whole);
    if (schema_.keywords() > 0) block.keywords = placed_part(Section::keywords, Parts::columns);
    block.names = get_string(at);
    block.stats = {at, rows_end};
    block.text_fields = schema_.texts();
    block.norms = part_by_rows(Section::norms, block.text_fields);
    if (parts >= Parts::columns)
        block.numbers = part_by_rows(Section::numbers, schema_.numbers() * sizeof(std::int64_t));
    return block;
}

const std::vector<DocumentTable::SpanPlace>& DocumentTable::places() const {
    load_once(loading_, has_places_, [&] {
        places_.clear();
        for (std::uint32_t range = 0; range < segments_.size(); ++range) {
            const SegmentFile& segment = segments_[range];
            for (std::uint32_t i = 0; i < segment.count<DocumentSpan>(Section::document_spans); ++i) {
                places_.push_back({segment.at<DocumentSpan>(Section::document_spans, i).first_document, range, i});
            }
        }
        std::ranges::sort(places_, {}, &SpanPlace::first_document);
        if (documents_ > 0 && (places_.empty() || places_[0].first_document != 0)) {
            segments_[0].fail("its slice does not hold the documents that the manifest counts");
        }
    });
    return places_;
}

DocumentTable::PlacedSpan DocumentTable::span_at(const SpanPlace& place) const {
    const SegmentFile& segment = segments_[place.range];
    const auto span = segment.at<DocumentSpan>(Section::document_spans, place.number);
    const std::uint32_t end = &place == &places_.back() ? documents_ : (&place + 1)->first_document;
    if (span.first_document != place.first_document || span.first_document + span.documents != end) {
        segment.fail("its documents do not follow those of the others");
    }
    return {span, &segment};
}

DocumentTable::PlacedSpan DocumentTable::span_of(std::uint32_t document) const {
    return span_at(std::ranges::upper_bound(places(), document, {}, &SpanPlace::first_document)[-1]);
}

DocumentBlock DocumentTable::block_of(std::uint32_t document, Parts parts) const {
    const PlacedSpan span = span_of(document);
    const auto starts_by = [&](std::uint64_t block) {
        return span.segment->at<DocumentIndexEntry>(Section::document_index, block).first_document <= document;
    };
    // Most blocks are full, so the earliest that could hold the document usually does.
    const std::uint64_t end = span.first_block + span.blocks;
    std::uint64_t next = span.first_block + (document - span.first_document) / max_block_documents + 1;
    if (next < end && starts_by(next)) next = first_not_before(next + 1, end, starts_by);
    return read_block(span, next - 1, parts);
}

void DocumentTable::for_each_block(const std::function<void(const DocumentBlock&)>& visit, Parts parts) const {
    for (const SpanPlace& place : places()) {
        const PlacedSpan span = span_at(place);
        for (std::uint32_t i = 0; i < span.blocks; ++i) {
            visit(read_block(span, span.first_block + i, parts));
        }
    }
}

DocumentName DocumentTable::name(std::uint32_t document) const {
    const DocumentBlock block = block_of(document);
    NameCursor names;
    names.open(block);
    names.next(document + 1 - block.first_document);
    return {names.id(), std::string(names.source()), names.record()};
}

std::span<const std::uint8_t> DocumentTable::norms(std::uint32_t field) const {
    const auto& placed = places();
    LoadedField& loaded = fields_[field];
    load_once(loading_, loaded.has_norms, [&] {
        const std::size_t fields = fields_.size();
        loaded.norms.resize(documents_);
        for (const SpanPlace& place : placed) {
            const PlacedSpan span = span_at(place);
            const char* const rows =
                span.segment->read(Section::norms, span.first_row * fields, span.documents * fields);
            std::uint8_t* const norms = &loaded.norms[span.first_document];
            if (fields == 1) {
                std::memcpy(norms, rows, span.documents);
                continue;
            }
            for (std::size_t i = 0; i < span.documents; ++i)
                norms[i] = static_cast<std::uint8_t>(rows[i * fields + field]);
        }
    });
    return loaded.norms;
}

std::span<const DocumentStats> DocumentTable::stats(std::uint32_t field) const {
    (void)places();
    LoadedField& loaded = fields_[field];
    load_once(loading_, loaded.has_stats, [&] {
        loaded.stats.clear();
        loaded.stats.reserve(documents_);
        for_each_block([&](const DocumentBlock& block) {
            block.for_each_stats([&](std::uint32_t, auto by_field) { loaded.stats.push_back(by_field[field]); });
        });
    });
    return loaded.stats;
}

}  // namespace mpindex
