#include "update/compaction.hpp"
#include "update/damage.hpp"
#include "update/steps.hpp"

namespace mpindex {

JobSummary compact_index(const std::string& index, const JobOptions& options, const Communicator& ranks) {
    return run_job("compact", index, options, ranks, [&](Job& job) {
        job.start([&] {
            job.open_folder(IndexFolder::Use::update);
            job.manifest = read_manifest(job.index);
            job.work_bytes = bytes_of_slices(job.manifest);
            job.log.places = logged_places(job.index);
            for (const SliceInfo& slice : job.manifest.slices) job.summary.documents_deleted += slice.deleted;
        });
        std::vector<SliceGroup> groups;
        if (job.ranks.is_master()) groups = plan_purge(job);
        if (job.share(groups.empty())) {
            if (const std::string damage = find_damage_in_commit(job, job.index); !damage.empty())
                throw CorruptFile(damage);
            return job.leave_unchanged(Job::Leftovers::discard);
        }
        compact_slices(job, std::move(groups), {});
        return job.commit(Job::Leftovers::discard);
    });
}

}  // namespace mpindex
