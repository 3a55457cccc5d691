#include <fmt/core.h>

#include "base/text.hpp"
#include "index/index_reader.hpp"
#include "update/deletion.hpp"

namespace mpindex {

JobSummary delete_documents(const std::string& index, const std::vector<std::string>& ids, bool ignore_missing,
                            const Watch& watch) {
    Deletion deletion(index, watch);
    const IndexReader reader(index, deletion.manifest());
    SliceBitmaps marked;
    std::vector<std::string_view> missing;
    std::uint64_t done = 0;
    for (const std::string& id : ids) {
        if (done++ % 4096 == 0) deletion.meter().report("deleting", done - 1, ids.size());
        if (const std::optional<DocumentAddress> found = reader.find_id(id)) {
            const auto slice = std::ranges::find(reader.slices(), found->slice, [](auto& each) { return &each; });
            mark_document(marked, deletion.manifest(), slice - reader.slices().begin(), found->document);
        } else {
            missing.emplace_back(id);
        }
    }
    if (!missing.empty() && !ignore_missing) {
        throw Error(fmt::format(
            "{} has no document with the id \"{}\"{}, so nothing was deleted; --ignore-missing deletes the rest", index,
            printable(missing[0]), missing.size() > 1 ? " and lacks " + counted(missing.size() - 1, "other") : ""));
    }
    deletion.add(std::move(marked));
    return deletion.commit();
}

}  // namespace mpindex
