#include "mpindex/selection.hpp"
#include "search/match_walk.hpp"
#include "update/deletion.hpp"

namespace mpindex {

JobSummary delete_matches(const std::string& index, const Query& query, const Scope& scope, const Watch& watch) {
    Deletion deletion(index, watch);
    const std::size_t slices = deletion.manifest().slices.size();
    {
        const Index opened(index);
        Scope one = scope;
        for (std::size_t slice = scope.slices.first; slice < std::min(slices, scope.slices.end); ++slice) {
            deletion.meter().report("deleting", slice, slices);
            one.slices = {slice, slice + 1};
            SliceBitmaps marked;
            walk_matches(opened, query, one, [&](const SliceReader&, std::uint32_t document) {
                mark_document(marked, deletion.manifest(), slice, document);
            });
            deletion.add(std::move(marked));
        }
    }
    return deletion.commit();
}

}  // namespace mpindex
