#include "import/bands.hpp"

#include <algorithm>

#include "codec/varint.hpp"

namespace mpindex {

// The smallest parts take eight times their bytes once they are listed.
Bands::Bands(std::uint32_t band_documents, std::uint64_t memory_bytes, const fs::path& scratch)
    : band_documents_(band_documents),
      batch_bytes_(std::min(memory_bytes / 32, std::uint64_t{32} << 20)),
      store_(memory_bytes / 4, scratch) {}

void Bands::add_postings(std::string_view term, std::span<const CiffPosting> postings) {
    while (!postings.empty()) {
        const std::uint32_t number = postings[0].document / band_documents_;
        const std::uint32_t first = number * band_documents_;
        const auto is_in_band = [&](const CiffPosting& posting) { return posting.document - first < band_documents_; };
        const std::size_t count = std::ranges::partition_point(postings, is_in_band) - postings.begin();

        Band& band = bands_[number];
        Bytes& out = band.parts.pending;
        const std::size_t start = out.size();
        append_string(out, term);
        append_varint(out, std::exchange(earlier_bands_, number + 1));
        append_varint(out, count);
        char* const size = out.room(sizeof(std::uint32_t) + count * max_varint_bytes);
        char* at = size + sizeof(std::uint32_t);
        for (const auto [document, frequency] : postings.first(count))
            at = put_mixed_varint(put_mixed_varint(at, document - first), frequency);
        store(size, static_cast<std::uint32_t>(at - size - sizeof(std::uint32_t)));
        out.set_end(at);

        band.postings += count;
        postings = postings.subspan(count);
        count_pending(out.size() - start);
    }
}

void Bands::add_document(std::uint32_t number, const CiffDocument& document) {
    Bytes& out = bands_[number / band_documents_].documents.pending;
    const std::size_t start = out.size();
    append_string(out, document.id);
    append_varint(out, document.length);
    count_pending(out.size() - start);
}

void Bands::count_pending(std::size_t bytes) {
    if ((pending_bytes_ += bytes) >= batch_bytes_) close();
}

void Bands::close() {
    pending_bytes_ = 0;
    for (auto& [number, band] : bands_) {
        for (Shelf* shelf : {&band.parts, &band.documents}) {
            if (!shelf->pending.empty()) shelf->blobs.push_back(store_.keep(std::exchange(shelf->pending, {}).view()));
        }
    }
}

void Bands::visit_parts(std::uint32_t band, const std::function<void(std::span<BandPart>)>& visit) const {
    const std::vector<Blob>& blobs = bands_.at(band).parts.blobs;
    std::vector<Blob> loaded;
    std::vector<BandPart> parts;
    std::uint64_t bytes = 0;
    for (const Blob& blob : blobs) {
        const char* at = loaded.emplace_back(blob.loaded()).memory.get();
        for (const char* const end = at + blob.size; at != end;) {
            BandPart& part = parts.emplace_back(BandPart{get_string(at), get_varint32(at), get_varint32(at)});
            part.postings = {at + sizeof(std::uint32_t), load<std::uint32_t>(at)};
            at = part.postings.data() + part.postings.size();
        }
        if ((bytes += blob.size) < batch_bytes_ / 2 && &blob != &blobs.back()) continue;
        visit(parts);
        parts.clear();
        loaded.clear();
        bytes = 0;
    }
}

void Bands::visit_documents(std::uint32_t band, const std::function<void(const CiffDocument&)>& visit) const {
    for (const Blob& blob : bands_.at(band).documents.blobs) {
        const Blob loaded = blob.loaded();
        for (const char* at = loaded.memory.get(); at != loaded.memory.get() + loaded.size;)
            visit({get_string(at), get_varint32(at)});
    }
}

}  // namespace mpindex
