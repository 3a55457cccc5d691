#include "commit/deletions.hpp"

#include "index/index_reader.hpp"

namespace mpindex {

void mark_document(SliceBitmaps& bitmaps, const Manifest& manifest, std::uint64_t slice, std::uint32_t document) {
    add_document(bitmaps[slice], document, manifest.slices[slice].counts.documents);
}

std::uint64_t delete_marked(IndexFolder& folder, Manifest& manifest, SliceBitmaps marked) {
    std::uint64_t deleted = 0;
    for (auto& [number, bitmap] : marked) {
        SliceInfo& slice = manifest.slices[number];
        const SliceReader reader(folder.path(), slice, manifest.settings);
        unite(bitmap, reader.deletions());
        folder.set_deletions(slice, bitmap);
        slice.deleted_counts = reader.counts_of(bitmap);
        deleted += slice.deleted - reader.info().deleted;
    }
    return deleted;
}

}  // namespace mpindex
