#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <deque>
#include <filesystem>

#include "comm/task_farm.hpp"
#include "index/document_bitmap.hpp"
#include "index/held_commit.hpp"
#include "index/skipped_record.hpp"
#include "input/mapping.hpp"
#include "mpindex/analysis.hpp"
#include "update/compaction.hpp"
#include "update/damage.hpp"
#include "update/steps.hpp"

namespace mpindex {
namespace {

/// Gives the job's folder the slices of another index, by hard links where the file system allows.
void adopt_slices(Job& job, const fs::path& source, const Manifest& manifest) {
    for (const SliceInfo& slice : manifest.slices) {
        job.meter.check();
        const fs::path staged = job.folder().staging() / "adopted";
        make_folder(staged);
        std::vector<std::string> names;
        for (std::uint32_t range = 0; range < slice.segments.size(); ++range) names.push_back(segment_name(range));
        if (slice.deleted > 0) names.push_back(slice.deletions_name());
        for (const std::string& name : names) {
            boost::system::error_code cannot_link;
            fs::create_hard_link(source / slice.name() / name, staged / name, cannot_link);
            if (!cannot_link) continue;
            // Boost 1.74 cannot copy from one file system to another.
            std::filesystem::copy_file((source / slice.name() / name).native(), (staged / name).native());
            File::open(staged / name).sync();
        }
        job.folder().publish_slice(staged, slice);
        fs::remove_all(staged);
        job.manifest.slices.push_back(slice);
    }
    job.manifest.inputs.insert(job.manifest.inputs.end(), manifest.inputs.begin(), manifest.inputs.end());
}

/// What two indexes differ in so that they cannot be joined; empty if they can.
std::string difference_between(const IndexSettings& one, const IndexSettings& other) {
    if (one.schema != other.schema) {
        return fmt::format("their fields ({} in one, and {} in the other)", one.schema.describe(),
                           other.schema.describe());
    }
    if (one.postings != other.postings) return "--postings";
    if (one.store_records != other.store_records) return "--store-records";
    if (one.store != other.store) return "--store";
    return merged_analysis(one.analyzer, other.analyzer) ? "" : analysis_difference(one.analyzer, other.analyzer);
}

/// Gives the job's manifest the settings and the mapping of an index that joins the sources.
void merge_settings(Job& job, const std::vector<std::string>& sources, const std::deque<HeldCommit>& commits) {
    const Manifest& first = commits[0].manifest;
    IndexSettings& settings = job.manifest.settings = first.settings;
    job.manifest.mapping = first.mapping;
    std::string drift;
    std::pair<double, std::string> scaled;  // the first --scale, and its index
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string& source = sources[i];
        const Manifest& other = commits[i].manifest;
        refuse_to_drop(other.unknown_keys, source);
        if (const std::string option = difference_between(settings, other.settings); !option.empty()) {
            throw Error(
                fmt::format("{} and {} differ in {}; build both with the same settings", sources[0], source, option));
        }
        if (const double scale = settings.schema.has_weights() ? recorded_scale(other.mapping) : 0; scale > 0) {
            if (scaled.first == 0) scaled = {scale, source};
            if (scale != scaled.first) {
                throw Error(fmt::format("{} and {} differ in --scale; build both with the same settings", scaled.second,
                                        source));
            }
        }
        if (drift.empty() && other.settings.analyzer != settings.analyzer) {
            drift = fmt::format("{} and {} differ in {}, so a few words may have other terms in each", sources[0],
                                source, analysis_difference(settings.analyzer, other.settings.analyzer));
        }
        settings.analyzer = merged_analysis(settings.analyzer, other.settings.analyzer).value_or(settings.analyzer);
    }
    if (!drift.empty()) job.note(drift);
}

}  // namespace

JobSummary merge_indexes(const std::vector<std::string>& sources, const std::string& index, const MergeOptions& options,
                         const Communicator& ranks) {
    return run_job("merge", index, options, ranks, [&](Job& job) {
        SliceOrigins origins;
        std::deque<HeldCommit> commits;  // on the master
        job.start([&] {
            if (sources.empty()) throw UsageError("name the indexes to merge");
            open_new_folder(job, options.overwrite);
            if (job.folder().has_commit() && !options.overwrite) refuse_to_replace(job, "");
            for (const std::string& source : sources)
                job.work_bytes += bytes_of_slices(commits.emplace_back(source).manifest);
            merge_settings(job, sources, commits);
        });
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const auto damage = find_damage(job, sources[i], [&] { return commits[i].manifest.slices; });
            if (!damage.empty()) throw CorruptFile(damage.begin()->second);
        }
        (void)on_master(job.ranks, [&] {
            for (std::size_t i = 0; i < sources.size(); ++i) {
                origins[job.manifest.slices.size()] = sources[i];
                adopt_slices(job, sources[i], commits[i].manifest);
            }
            return std::string();
        });
        commits.clear();
        const SliceBitmaps losers = find_duplicates(job, 0, options.duplicates, origins);
        for (const auto& [slice, bitmap] : losers)
            job.summary.skipped[std::string(duplicate_reason)] += count_documents(bitmap);
        compact_slices(job, job.ranks.is_master() ? plan_purge(job) : std::vector<SliceGroup>(), losers);
        return job.commit(Job::Leftovers::discard);
    });
}

}  // namespace mpindex
