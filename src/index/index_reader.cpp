#include "index/index_reader.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "index/id_cursor.hpp"
#include "index/term_key.hpp"

namespace mpindex {

SliceReader::SliceReader(const fs::path& index, SliceInfo info, const IndexSettings& settings, const File* from)
    : info_(std::move(info)),
      level_(settings.postings),
      schema_(settings.schema),
      segments_({index, from}, info_),
      documents_(segments_, size(), schema_),
      deletions_(segments_.folder(), info_) {}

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

IndexReader::IndexReader(const fs::path& folder)
    : commit_(std::in_place, folder), folder_(File::open_folder(folder)), manifest_(std::move(commit_->manifest)) {
    list_slices();
}

IndexReader::IndexReader(const fs::path& folder, Manifest manifest)
    : folder_(File::open_folder(folder)), manifest_(std::move(manifest)) {
    list_slices();
}

void IndexReader::list_slices() {
    for (const SliceInfo& slice : manifest_.slices) slices_.emplace_back("", slice, manifest_.settings, &folder_);
}

Counts IndexReader::live_totals() const {
    Counts totals = manifest_.totals();
    for (const SliceReader& slice : slices_) {
        if (slice.info().deleted == 0) continue;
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
