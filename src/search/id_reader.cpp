#include "search/id_reader.hpp"

namespace mpindex {

IdReader::Place IdReader::place_of(std::uint64_t document) {
    if (last_.slice == nullptr ||
        document - last_.slice->info().base - last_.span.first_document >= last_.span.documents) {
        const DocumentAddress address = index_.address_of(document);
        last_ = {address.slice, address.slice->documents().span_of(address.document)};
    }
    last_.document = static_cast<std::uint32_t>(document - last_.slice->info().base);
    return last_;
}

std::span<const IdReader::Place> IdReader::fetch(std::span<const std::uint64_t> documents) {
    // Nearly all blocks are full. Where they are not, this fetches a block too early, and nothing but time is lost.
    const auto likely_block = [](const Place& place) {
        return place.span.first_block + std::uint64_t{place.document - place.span.first_document} / max_block_documents;
    };
    const std::span places = std::span(fetched_).first(documents.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        places[i] = place_of(documents[i]);
        __builtin_prefetch(places[i].span.segment->read(Section::document_index,
                                                        likely_block(places[i]) * sizeof(DocumentIndexEntry), 0));
    }
    for (const Place& place : places) {
        const SegmentFile& segment = *place.span.segment;
        const char* const rows = segment.read(
            Section::documents, segment.at<DocumentIndexEntry>(Section::document_index, likely_block(place)).offset, 0);
        for (std::size_t ahead = 0; ahead < 192; ahead += 64) __builtin_prefetch(rows + ahead);
    }
    return places;
}

std::string_view IdReader::id_at(const Place& place) {
    const std::uint64_t base = place.slice->info().base;
    const std::uint64_t document = base + place.document;
    if (!names_.reaches(document)) names_.open(place.slice->documents().block_of(place.span, place.document), base);
    names_.seek(document);
    return names_.id();
}

}  // namespace mpindex
