#include "index/document_table.hpp"

#include <algorithm>

namespace mpindex {
namespace {

/// Like std::call_once, which some C++ libraries cannot unwind through.
template <class Load>
void load_once(std::mutex& mutex, std::atomic<bool>& loaded, Load load) {
    if (loaded.load(std::memory_order_acquire)) return;
    const std::scoped_lock lock(mutex);
    if (!loaded) load();
    loaded = true;
}

DocumentBlock read_document_block(const SegmentFile& segment, const DocumentSpan& span, std::uint64_t number,
                                  DocumentTable::Text text) {
    const auto entry = segment.at<DocumentIndexEntry>(Section::document_index, number);
    const std::uint64_t end = number + 1 < segment.count<DocumentIndexEntry>(Section::document_index)
                                  ? segment.at<DocumentIndexEntry>(Section::document_index, number + 1).offset
                                  : segment.size(Section::documents);
    const char* at = segment.read(Section::documents, entry.offset, end - entry.offset);
    const char* const rows_end = at + (end - entry.offset);

    DocumentBlock block{entry.first_document, get_varint(at)};
    const std::uint64_t stored_offset = get_varint(at);
    const std::uint64_t stored_bytes = get_varint(at);
    block.names = get_string(at);
    block.stats = {at, rows_end};
    const std::uint64_t norms_offset = span.norms_offset + (entry.first_document - span.first_document);
    block.norms = {segment.read(Section::norms, norms_offset, entry.documents), entry.documents};
    if (text == DocumentTable::Text::with) {
        block.stored = {segment.read(Section::stored, stored_offset, stored_bytes), stored_bytes};
    }
    return block;
}

}  // namespace

const std::vector<DocumentTable::PlacedSpan>& DocumentTable::spans() const {
    load_once(loading_, has_spans_, [&] {
        spans_.clear();
        for (const SegmentFile& segment : segments_) {
            for (std::uint64_t i = 0; i < segment.count<DocumentSpan>(Section::document_spans); ++i) {
                spans_.push_back({segment.at<DocumentSpan>(Section::document_spans, i), &segment});
            }
        }
        std::ranges::sort(spans_, {}, &DocumentSpan::first_document);
        std::uint32_t next = 0;
        for (const PlacedSpan& span : spans_) {
            if (span.first_document != next) span.segment->fail("its documents do not follow those of the others");
            next += span.documents;
        }
        if (next != documents_)
            segments_.front().fail("its slice does not hold the documents that the manifest counts");
    });
    return spans_;
}

DocumentBlock DocumentTable::block_of(std::uint32_t document, Text text) const {
    const PlacedSpan& span = std::ranges::upper_bound(spans(), document, {}, &DocumentSpan::first_document)[-1];
    const auto starts_by = [&](std::uint64_t block) {
        return span.segment->at<DocumentIndexEntry>(Section::document_index, block).first_document <= document;
    };
    // Most blocks are full, so the earliest that could hold the document usually does.
    const std::uint64_t end = span.first_block + span.blocks;
    std::uint64_t next = span.first_block + (document - span.first_document) / max_block_documents + 1;
    if (next < end && starts_by(next)) next = first_not_before(next + 1, end, starts_by);
    return read_document_block(*span.segment, span, next - 1, text);
}

void DocumentTable::for_each_block(const std::function<void(const DocumentBlock&)>& visit, Text text) const {
    for (const PlacedSpan& span : spans()) {
        for (std::uint32_t i = 0; i < span.blocks; ++i) {
            visit(read_document_block(*span.segment, span, span.first_block + i, text));
        }
    }
}

DocumentName DocumentTable::name(std::uint32_t document) const {
    const DocumentBlock block = block_of(document);
    NameCursor names;
    names.open(block);
    for (std::uint32_t row = block.first_document; row <= document; ++row) names.next();
    return {names.id(), std::string(names.source()), names.record()};
}

std::string DocumentTable::text(std::uint32_t document) const {
    const DocumentBlock block = block_of(document, Text::with);
    return std::string(StoredTexts(block.stored).at(document - block.first_document));
}

std::span<const std::uint8_t> DocumentTable::norms() const {
    const auto& placed = spans();
    load_once(loading_, has_norms_, [&] {
        norms_.resize(documents_);
        for (const PlacedSpan& span : placed) {
            std::memcpy(&norms_[span.first_document],
                        span.segment->read(Section::norms, span.norms_offset, span.documents), span.documents);
        }
    });
    return norms_;
}

std::span<const DocumentStats> DocumentTable::stats() const {
    (void)spans();
    load_once(loading_, has_stats_, [&] {
        stats_.clear();
        stats_.reserve(documents_);
        for_each_block([&](const DocumentBlock& block) {
            const char* at = block.stats.data();
            for (std::size_t i = 0; i < block.norms.size(); ++i) stats_.push_back(get_stats(at));
        });
    });
    return stats_;
}

}  // namespace mpindex
