#include "update/compaction.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>

#include "base/wire.hpp"
#include "comm/call.hpp"
#include "comm/task_farm.hpp"
#include "index/mapped_file.hpp"
#include "index/skipped_record.hpp"
#include "invert/segment_rewriter.hpp"
#include "pipeline/schedule.hpp"

namespace mpindex {
namespace {

/// An index takes about a third of the bytes of its text.
std::uint64_t text_bytes_of(const SliceInfo& slice) {
    return 3 * slice.bytes();
}

/// Adds slices up, as long as they fit in one.
class SliceSum {
public:
    explicit SliceSum(std::uint64_t slice_size) : limit_(slice_size > 0 ? slice_size : least_default_slice_bytes) {}

    [[nodiscard]] bool add(const SliceInfo& slice) {
        // Keeps the files that one merge reads within what a process may map, and their pages within its memory.
        constexpr std::uint64_t max_segments = 4096;
        bytes_ += text_bytes_of(slice);
        documents_ += slice.counts.documents;
        segments_ += slice.segments.size();
        return bytes_ <= limit_ && documents_ <= max_slice_documents && segments_ <= max_segments;
    }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    std::uint64_t limit_;
    std::uint64_t bytes_ = 0;
    std::uint64_t documents_ = 0;
    std::uint64_t segments_ = 0;
};

struct RewriteTask {
    SliceGroup group;
    std::uint32_t range = 0;
    std::uint32_t ranges = 0;
};

struct SegmentRewritten {
    SegmentInfo info;
    Counts counts;
};

MPINDEX_SERIALIZE(SegmentRewritten, info, counts)

fs::path losers_file(const Job& job, std::uint64_t slice) {
    return job.staging / fmt::format("losers-{}", slice);
}

fs::path staged_group(const Job& job, const SliceGroup& group) {
    return job.staging / fmt::format("compacted-{}", group.first);
}

bool is_in_a_group(std::uint64_t slice, std::span<const SliceGroup> groups) {
    return std::ranges::any_of(groups,
                               [&](const SliceGroup& group) { return group.first <= slice && slice < group.end; });
}

/// Prepares the folders and the losers' bitmaps, and lists a task for each segment.
std::string plan_tasks(const Job& job, std::vector<SliceGroup> groups, const SliceBitmaps& losers) {
    for (const auto& [slice, bitmap] : losers) {
        write_file(losers_file(job, slice), bitmap);
        if (!is_in_a_group(slice, groups)) groups.push_back({slice, slice + 1});
    }
    // From the last, so that replacing a group moves none that is still to come.
    std::ranges::sort(groups, std::greater(), &SliceGroup::first);
    std::string tasks;
    for (const SliceGroup& group : groups) {
        make_folder(staged_group(job, group));
        std::uint64_t bytes = 0;
        for (std::uint64_t slice = group.first; slice < group.end; ++slice)
            bytes += text_bytes_of(job.manifest.slices[slice]);
        std::uint32_t ranges = ranges_for(bytes);
        if (group.end == group.first + 1)
            ranges = static_cast<std::uint32_t>(job.manifest.slices[group.first].segments.size());
        if (job.options.partitions > 0) ranges = job.options.partitions;
        for (std::uint32_t range = 0; range < ranges; ++range) tasks += bytes_of(RewriteTask{group, range, ranges});
    }
    return tasks;
}

/// Each rank maps all the segments of a group, and threads share what one process may map.
int most_ranks(const Job& job, std::string_view tasks) {
    constexpr std::size_t mapped_segments = 16384;
    if (threads_of(job.ranks) == 1) return job.ranks.size();
    std::size_t widest = 1;
    for (; !tasks.empty(); tasks.remove_prefix(sizeof(RewriteTask))) {
        const SliceGroup group = load<RewriteTask>(tasks.data()).group;
        std::size_t segments = 0;
        for (std::uint64_t slice = group.first; slice < group.end; ++slice)
            segments += job.manifest.slices[slice].segments.size();
        widest = std::max(widest, segments);
    }
    return static_cast<int>(std::max<std::size_t>(mapped_segments / widest, 1));
}

/// Looks ids up in all of a job's slices, which it opens when first asked.
class LiveIds {
public:
    explicit LiveIds(const Job& job) : job_(job) {}

    [[nodiscard]] bool contains(std::string_view id) {
        if (!index_) index_.emplace(job_.index, job_.manifest);
        if (++lookups_ % lookups_between_checks == 0 && job_.memory.is_tight()) {
            for (const SliceReader& slice : index_->slices()) slice.release_pages();
        }
        return index_->find_id(id).has_value();
    }

private:
    static constexpr std::uint64_t lookups_between_checks = 32;

    const Job& job_;
    std::optional<IndexReader> index_;
    std::uint64_t lookups_ = 0;
};

bool names_a_deleted_id(const Job& job, const SliceInfo& slice, LiveIds& live_ids) {
    if (!slice.counts.skipped.contains(std::string(duplicate_reason))) return false;
    bool found = false;
    for_each_skipped(SegmentFile(job.index / slice.name() / segment_name(0), slice.segments[0]),
                     [&](const SkippedRecord& skipped) {
                         const std::optional<std::string_view> id = id_named_by(skipped);
                         found = found || (id && !live_ids.contains(*id));
                     });
    return found;
}

/// A file that was named as an argument, and is one document, has that name for its id.
void forget_deleted_inputs(Job& job, std::span<const SliceGroup> groups) {
    LiveIds live_ids(job);
    for (const SliceGroup& group : groups) {
        for (SliceInfo slice : std::span(job.manifest.slices).subspan(group.first, group.end - group.first)) {
            if (std::exchange(slice.deleted, 0) == 0) continue;
            const SliceReader with_deleted(job.index, slice, job.manifest.settings);
            const auto is_deleted = [&](const std::string& name) {
                return with_deleted.find_id(name) && !live_ids.contains(name);
            };
            for (InputInfo& input : job.manifest.inputs) {
                std::erase_if(input.names, is_deleted);
                if (is_deleted(input.root)) input.root.clear();
            }
        }
    }
}

/// Runs one task after another, keeping the slices of the last one open.
class GroupRewriter {
public:
    explicit GroupRewriter(Job& job) : job_(job), live_ids_(job) {}

    SegmentRewritten run(const RewriteTask& task) {
        job_.timeline.enter(Activity::merge);
        if (sources_.empty() || task.group.first != open_group_) open(task.group);
        FilesRead read;
        File file = File::create(staged_group(job_, task.group) / segment_name(task.range));
        const auto checkpoint = [&] {
            job_.meter.check();
            if (!job_.memory.is_tight()) return;
            for (const SliceReader& reader : readers_) reader.release_pages();
        };
        const auto is_live = [&](std::string_view id) { return live_ids_.contains(id); };
        SegmentRewritten result;
        result.info = rewrite_segment(file, sources_, {task.range, task.ranges},
                                      {job_.manifest.settings, {job_.memory.work(), job_.scratch, checkpoint}, is_live},
                                      result.counts);
        read.confirm();
        // The disk takes this segment while the next is merged.
        file.start_sync();
        sync();
        unsynced_ = std::move(file);
        ++job_.counters.segments;
        return result;
    }

    /// Waits until all the segments so far are on the disk.
    void sync() {
        job_.timeline.enter(Activity::write);
        if (unsynced_) {
            unsynced_->sync();
            unsynced_->close();
        }
        unsynced_.reset();
        job_.timeline.enter(Activity::wait);
    }

private:
    void open(const SliceGroup& group) {
        sources_.clear();
        readers_.clear();
        std::uint32_t base = 0;
        for (std::uint64_t slice = group.first; slice < group.end; ++slice) {
            readers_.emplace_back(job_.index, job_.manifest.slices[slice], job_.manifest.settings);
            refuse_to_drop(readers_.back().info().unknown_keys, job_.index);
            for (const SegmentFile& segment : readers_.back().segments())
                refuse_to_drop(segment.unknown_section(), job_.index);
            // The footers and lengths lie in every segment, and reading them maps the pages around them too.
            for (std::uint32_t field = 0; field < job_.manifest.settings.schema.texts(); ++field) {
                (void)readers_.back().documents().norms(field);
            }
            readers_.back().release_pages();
            const fs::path losers = losers_file(job_, slice);
            base +=
                sources_.emplace_back(readers_.back(), fs::exists(losers) ? read_file(losers) : "", base).survivors();
        }
        open_group_ = group.first;
    }

    Job& job_;
    LiveIds live_ids_;
    std::uint64_t open_group_ = 0;
    std::deque<SliceReader> readers_;
    std::vector<SourceSlice> sources_;
    std::optional<File> unsynced_;
};

/// A `slice_size` of 0 stands for the default.
std::vector<SliceGroup> plan_full_compaction(const Manifest& manifest, std::uint64_t slice_size) {
    std::vector<SliceGroup> groups;
    for (std::uint64_t first = 0, end = 0; first < manifest.slices.size(); first = end) {
        SliceSum sum(slice_size);
        while (end < manifest.slices.size() && (sum.add(manifest.slices[end]) || end == first)) ++end;
        if (end > first + 1 || manifest.slices[first].deleted > 0) groups.push_back({first, end});
    }
    return groups;
}

}  // namespace

std::vector<SliceGroup> plan_purge(const Job& job) {
    std::vector<SliceGroup> groups = plan_full_compaction(job.manifest, job.options.slice_size);
    LiveIds live_ids(job);
    for (std::uint64_t slice = 0; slice < job.manifest.slices.size(); ++slice) {
        if (!is_in_a_group(slice, groups) && names_a_deleted_id(job, job.manifest.slices[slice], live_ids)) {
            groups.push_back({slice, slice + 1});
        }
    }
    return groups;
}

std::vector<SliceGroup> plan_tail_merge(const Manifest& manifest, std::uint64_t slice_size) {
    const std::uint64_t end = manifest.slices.size();
    std::vector<SliceGroup> groups;
    SliceSum sum(slice_size);
    for (std::uint64_t first = end; first-- > 0;) {
        const std::uint64_t later = sum.bytes();
        if (!sum.add(manifest.slices[first])) break;
        if (later >= 2 * text_bytes_of(manifest.slices[first])) groups = {{first, end}};
    }
    return groups;
}

void compact_slices(Job& job, std::vector<SliceGroup> groups, const SliceBitmaps& losers) {
    const std::string tasks = on_master(job.ranks, [&] {
        forget_deleted_inputs(job, groups);
        return plan_tasks(job, std::move(groups), losers);
    });
    if (tasks.empty()) return;
    job.share_manifest();
    const auto task_at = [&](std::uint64_t number) { return load<RewriteTask>(&tasks[number * sizeof(RewriteTask)]); };

    GroupRewriter rewriter(job);
    std::vector<SliceInfo> slices = job.manifest.slices;
    SliceInfo merged;
    std::vector<std::pair<fs::path, SliceInfo>> staged;
    const auto collect = [&](std::uint64_t number, const std::string& text) {
        const auto result = from_wire<SegmentRewritten>(text);
        merged.segments.push_back(result.info);
        merged.counts += result.counts;
        const RewriteTask task = task_at(number);
        if (task.range + 1 < task.ranges) return;
        staged.emplace_back(staged_group(job, task.group), merged);
        const auto first = slices.begin() + static_cast<std::ptrdiff_t>(task.group.first);
        *first = std::exchange(merged, {});
        slices.erase(first + 1, slices.begin() + static_cast<std::ptrdiff_t>(task.group.end));
    };
    job.share_tasks(
        "compacting", tasks.size() / sizeof(RewriteTask),
        [&](std::uint64_t number) { return to_wire(rewriter.run(task_at(number))); }, collect, most_ranks(job, tasks));
    const auto sync = [&] {
        rewriter.sync();
        return std::string();
    };
    consult(job.ranks, sync, [&](const std::vector<std::string>&) {
        for (const auto& [folder, slice] : staged) job.folder().publish_slice(folder, slice);
        return std::string();
    });
    const std::uint64_t first_base = job.manifest.slices[0].base;
    job.manifest.slices = std::move(slices);
    job.manifest.assign_bases(first_base);
}

}  // namespace mpindex
