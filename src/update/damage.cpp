#include "update/damage.hpp"

#include "comm/task_farm.hpp"
#include "index/index_reader.hpp"

namespace mpindex {

std::map<std::string, std::string> find_damage(Job& job, const fs::path& folder,
                                               const std::function<std::vector<SliceInfo>()>& list) {
    const auto describe = [&] {
        Manifest manifest;
        manifest.slices = list();
        return to_text(manifest);
    };
    const Manifest listed = parse_manifest(on_master(job.ranks, describe), manifest_name);
    const auto segments = listed.segments();
    std::map<std::string, std::string> damage;
    if (segments.empty()) return damage;
    const auto check = [&](std::uint64_t task) -> std::string {
        const auto [slice, range] = segments[task];
        try {
            SegmentFile(folder / slice->name() / segment_name(range), slice->segments[range]).check_all();
            if (range == 0 && slice->deleted > 0) (void)SliceReader(folder, *slice, listed.settings).deletions();
            return {};
        } catch (const Error& error) {
            return error.what();
        }
    };
    job.timeline.enter(Activity::read);
    job.share_tasks("checking", segments.size(), check, [&](std::uint64_t task, const std::string& fault) {
        if (!fault.empty()) damage.emplace(segments[task].first->name(), fault);
    });
    job.timeline.enter(Activity::wait);
    return damage;
}

std::string find_damage_in_commit(Job& job, const fs::path& folder) {
    const auto damage = find_damage(job, folder, [&] { return read_manifest(folder).slices; });
    return on_master(job.ranks, [&] {
        return damage.empty() ? fault_in_skipped_list(folder, read_manifest(folder)) : damage.begin()->second;
    });
}

}  // namespace mpindex
