#include "update/deletion.hpp"

#include "pipeline/job.hpp"

namespace mpindex {

Deletion::Deletion(const std::string& index, const Watch& watch)
    : meter_(watch), folder_(index, IndexFolder::Use::update), manifest_(read_manifest(index)) {}

void Deletion::add(SliceBitmaps marked) {
    deleted_ += delete_marked(folder_, manifest_, std::move(marked));
}

JobSummary Deletion::commit() {
    JobSummary summary{.unchanged = deleted_ == 0, .documents_deleted = deleted_};
    if (summary.unchanged) {
        folder_.settle();
    } else {
        meter_.check();
        folder_.commit(manifest_, "");
    }
    describe_index(manifest_, summary);
    summary.seconds = meter_.seconds();
    return summary;
}

}  // namespace mpindex
