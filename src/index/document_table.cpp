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
    block.stored = placed_part(Section::stored, Parts::whole);
    if (schema_.keywords() > 0) block.keywords = placed_part(Section::keywords, Parts::columns);
    block.names = get_string(at);
    block.stats = {at, rows_end};
    block.text_fields = schema_.texts();
    block.documents = entry.documents;
    if (parts >= Parts::columns) {
        const std::uint64_t row = span.first_row + (entry.first_document - span.first_document);
        const std::uint64_t row_bytes = schema_.numbers() * sizeof(std::int64_t);
        const std::uint64_t bytes = entry.documents * row_bytes;
        block.numbers = {segment.read(Section::numbers, row * row_bytes, bytes), bytes};
    }
    return block;
}

std::vector<DocumentTable::SpanPlace> DocumentTable::read_places() const {
    const SegmentFile& first = segments_[0];
    std::vector<SpanPlace> places;
    std::vector<std::uint32_t> spans_by_range(segments_.size());
    for (std::uint64_t i = 0; i < first.count<SpanRange>(Section::span_ranges); ++i) {
        const auto [first_document, range] = first.at<SpanRange>(Section::span_ranges, i);
        if (range >= segments_.size()) first.fail("it names a segment that its slice lacks");
        places.push_back({first_document, range, spans_by_range[range]++});
    }
    return places;
}

std::vector<DocumentTable::SpanPlace> DocumentTable::gather_places() const {
    std::vector<SpanPlace> places;
    for (std::uint32_t range = 0; range < segments_.size(); ++range) {
        const SegmentFile& segment = segments_[range];
        for (std::uint32_t i = 0; i < segment.count<DocumentSpan>(Section::document_spans); ++i) {
            places.push_back({segment.at<DocumentSpan>(Section::document_spans, i).first_document, range, i});
        }
    }
    std::ranges::sort(places, {}, &SpanPlace::first_document);
    return places;
}

void DocumentTable::gather_norms() const {
    gathered_norms_.resize(documents_);
    for (const SpanPlace& place : places_) {
        const PlacedSpan span = span_at(place);
        std::memcpy(&gathered_norms_[span.first_document],
                    span.segment->read(Section::norms, span.first_row, span.documents), span.documents);
    }
}

const std::vector<DocumentTable::SpanPlace>& DocumentTable::places() const {
    load_once(loading_, has_places_, [&] {
        places_ = segments_[0].version() == 1 ? gather_places() : read_places();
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

DocumentBlock DocumentTable::block_of(const PlacedSpan& span, std::uint32_t document, Parts parts) const {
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
    const SegmentFile& first = segments_[0];
    LoadedField& loaded = fields_[field];
    if (first.version() == 1) {
        (void)places();
        load_once(loading_, loaded.has_norms, [&] { gather_norms(); });
        return gathered_norms_;
    }
    load_once(loading_, loaded.has_norms,
              [&] { loaded.norms = first.read(Section::norms, std::uint64_t{field} * documents_, documents_); });
    return {reinterpret_cast<const std::uint8_t*>(loaded.norms), documents_};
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
