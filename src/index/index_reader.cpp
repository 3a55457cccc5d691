#include "index/index_reader.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "index/id_cursor.hpp"
#include "index/term_key.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

std::vector<SegmentFile> open_segments(const fs::path& folder, const SliceInfo& info) {
    std::vector<SegmentFile> segments;
    segments.reserve(info.segments.size());
    for (std::uint32_t range = 0; range < info.segments.size(); ++range) {
        segments.emplace_back(folder / segment_name(range), info.segments[range]);
    }
    return segments;
}

}  // namespace

SliceReader::SliceReader(const fs::path& index, SliceInfo info, const IndexSettings& settings)
    : info_(std::move(info)),
      level_(settings.postings),
      schema_(settings.schema),
      segments_(open_segments(index / info_.name(), info_)),
      documents_(segments_, size(), schema_),
      deletions_(index, info_) {}

Counts SliceReader::counts_of(std::string_view bitmap) const {
    constexpr std::uint64_t blocks_between_releases = 256;
    Counts counts;
    std::uint64_t blocks = 0;
    std::uint32_t block_end = 0;
    for_each_document(bitmap, [&](std::uint32_t first) {
        if (first < block_end) return;
        const DocumentBlock block = documents_.block_of(first);
        block_end = block.first_document + block.size();
        block.for_each_stats([&](std::uint32_t row, std::span<const DocumentStats> by_field) {
            if (has_document(bitmap, block.first_document + row)) counts.add_document(by_field);
        });
        if (++blocks % blocks_between_releases == 0) release_pages();
    });
    return counts;
}

std::optional<TermInfo> SliceReader::find_term(std::string_view term, std::uint32_t field) const {
    const std::string key = key_of(field, term);
    TermCursor cursor(segment_for(hash_bytes(term)), level_);
    if (field_of(key) == field && cursor.seek(key) && cursor.term() == key) return cursor.info();
    return std::nullopt;
}

std::optional<std::uint32_t> SliceReader::find_id(std::string_view id) const {
    const std::uint64_t full_hash = hash_bytes(id);
    const std::uint64_t hash = IdEntry::of(full_hash, 0).hash;
    IdCursor ids(segment_for(full_hash));
    for (ids.seek(hash); ids.is_at(hash); ids.next()) {
        const std::uint32_t document = ids.entry().document;
        if (!is_deleted(document) && documents_.name(document).id == id) return document;
    }
    return std::nullopt;
}

void SliceReader::release_pages() const {
    for (const SegmentFile& segment : segments_) segment.release_pages();
}

IndexReader::IndexReader(const fs::path& folder) : folder_(folder), manifest_(read_manifest(folder)) {
    for (;;) {
        try {
            open_slices();
            return;
        } catch (const IoError&) {
            // A writer may have committed, and removed the old slices, since the manifest was read.
            Manifest latest = read_manifest(folder);
            if (latest.slices == manifest_.slices) throw;
            manifest_ = std::move(latest);
        }
    }
}

IndexReader::IndexReader(fs::path folder, Manifest manifest)
    : folder_(std::move(folder)), manifest_(std::move(manifest)) {
    open_slices();
}

void IndexReader::open_slices() {
    slices_.clear();
    for (const SliceInfo& slice : manifest_.slices) slices_.emplace_back(folder_, slice, manifest_.settings);
}

Counts IndexReader::live_totals() const {
    Counts totals = manifest_.totals();
    for (const SliceReader& slice : slices_) {
        const std::optional<Counts>& recorded = slice.info().deleted_counts;
        totals.remove_documents(recorded ? *recorded : slice.counts_of(slice.deletions()));
    }
    return totals;
}

std::optional<DocumentAddress> IndexReader::find_id(std::string_view id) const {
    for (const SliceReader& slice : slices_) {
        if (const auto document = slice.find_id(id)) return DocumentAddress{&slice, *document};
    }
    return std::nullopt;
}

DocumentAddress IndexReader::address_of(std::uint64_t number) const {
    const SliceReader& slice =
        std::ranges::upper_bound(slices_, number, {}, [](const SliceReader& each) { return each.info().base; })[-1];
    return {&slice, static_cast<std::uint32_t>(number - slice.info().base)};
}

}  // namespace mpindex
