#include "mpindex/build.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <filesystem>

#include "base/text.hpp"
#include "comm/task_farm.hpp"
#include "index/index_reader.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/analysis.hpp"
#include "pipeline/damage.hpp"
#include "pipeline/pipeline.hpp"
#include "update/compaction.hpp"

namespace mpindex {
namespace {

/// Runs one command on all ranks.
JobSummary run_job(const char* command, const std::string& index, const JobOptions& options, const Communicator& ranks,
                   const std::function<JobSummary(Job&)>& steps) {
    JobSummary summary;
    // It outlives a failure until all ranks have stopped, or a late one would blame the folder that it removes.
    std::optional<Job> job;
    run_together(ranks, [&] { summary = steps(job.emplace(command, index, options, ranks)); });
    return summary;
}

void check_input_options(const AddOptions& options) {
    if (options.inputs.empty()) throw UsageError("name at least one input");
    if (!options.skip_bad_records && (options.max_errors != UINT64_MAX || options.max_error_percent < 100)) {
        throw UsageError("--max-errors needs --on-error skip");
    }
}

[[noreturn]] void refuse_to_replace(const Job& job, std::string_view why) {
    throw Error(
        fmt::format("{} already holds an index{}; give --overwrite to replace it, append to it with `mpindex add`, or "
                    "name another folder",
                    job.index.string(), why));
}

/// Locks the folder of a new index.
void open_new_folder(Job& job, bool overwrite) {
    job.open_folder(IndexFolder::Use::create);
    if (overwrite || !job.folder().has_lost_manifest()) return;
    throw Error(
        fmt::format("{} holds an index whose {} is missing; restore that, or give --overwrite to replace the index",
                    job.index.string(), manifest_name));
}

/// Adds the marked documents to those that their slices have deleted, and returns how many are new.
std::uint64_t delete_marked(const fs::path& index, IndexFolder& folder, Manifest& manifest, SliceBitmaps marked) {
    std::uint64_t deleted = 0;
    for (auto& [number, bitmap] : marked) {
        SliceInfo& slice = manifest.slices[number];
        const SliceReader reader(index, slice, manifest.settings.postings);
        unite(bitmap, reader.deletions());
        folder.set_deletions(slice, bitmap);
        slice.deleted_counts = reader.counts_of(bitmap);
        deleted += slice.deleted - reader.info().deleted;
    }
    return deleted;
}

/// What the slices from `first` on hold, once the losers among them are skipped.
void summarize_new_slices(Job& job, std::size_t first, const SliceBitmaps& losers) {
    Counts counts;
    for (const SliceInfo& slice : std::span(job.manifest.slices).subspan(first)) counts += slice.counts;
    for (const auto& [slice, bitmap] : losers) {
        counts.documents -= count_documents(bitmap);
        counts.skipped[std::string(duplicate_reason)] += count_documents(bitmap);
    }
    job.summary.documents_added = counts.documents;
    job.summary.documents_without_terms = counts.empty_documents;
    job.summary.skipped = counts.skipped;
    job.summary.tallies = counts.tallies;
}

/// The last step of a command that read input.
void close_intake(Job& job, const Intake* intake) {
    if (intake == nullptr) return;
    intake->check_unchanged();
    job.log.inputs = job.manifest.inputs.back().names;
}

/// Gives the job's folder the slices of another index, by hard links where the file system allows.
void adopt_slices(Job& job, const fs::path& source, const Manifest& manifest) {
    for (const SliceInfo& slice : manifest.slices) {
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

/// The option in which two indexes differ so that they cannot be joined; empty if there is none.
std::string difference_between(const IndexSettings& one, const IndexSettings& other) {
    if (one.postings != other.postings) return "--postings";
    if (one.store != other.store) return "--store";
    return merged_analysis(one.analyzer, other.analyzer) ? "" : analysis_difference(one.analyzer, other.analyzer);
}

/// Gives the job's manifest the settings and the mapping of an index that joins the sources.
void merge_settings(Job& job, const std::vector<std::string>& sources) {
    const Manifest first = read_manifest(sources[0]);
    IndexSettings& settings = job.manifest.settings = first.settings;
    job.manifest.mapping = first.mapping;
    std::string drift;
    for (const std::string& source : sources) {
        const Manifest other = read_manifest(source);
        refuse_to_drop(other.unknown_keys, source);
        if (const std::string option = difference_between(settings, other.settings); !option.empty()) {
            throw Error(
                fmt::format("{} and {} differ in {}; build both with the same settings", sources[0], source, option));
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

JobSummary build_index(const std::string& index, const BuildOptions& options, const Communicator& ranks) {
    return run_job("build", index, options, ranks, [&](Job& job) {
        std::unique_ptr<Intake> intake;
        std::optional<std::uint64_t> fingerprint;
        bool is_repeat = false;
        job.start([&] {
            check_input_options(options);
            job.manifest.settings = {make_analyzer_settings(options.analyzer, options.stemmer, options.stopwords),
                                     options.postings, options.store};
            open_new_folder(job, options.overwrite);
            intake = std::make_unique<Intake>(job.index, options, job.manifest);
            fingerprint = intake->fingerprint();
            is_repeat = job.folder().has_commit() && !options.overwrite;
            if (!is_repeat) return;
            (void)read_manifest(job.index);
            if (!fingerprint || !job.was_committed_with(*fingerprint))
                refuse_to_replace(job, " of other inputs or options");
        });
        if (job.share(is_repeat)) {
            const std::string damage = find_damage_in_commit(job, job.index);
            if (damage.empty()) {
                if (ranks.is_master()) job.manifest = read_manifest(job.index);
                return job.leave_unchanged(Job::Leftovers::keep);
            }
            job.note(damage.substr(0, damage.find(';')) + "; building the index again");
        }
        run_pipeline(job, options, intake.get());
        compact_slices(job, {}, find_duplicates(job, 0, options.duplicates));
        summarize_new_slices(job, 0, {});
        close_intake(job, intake.get());
        return job.commit(Job::Leftovers::discard, fingerprint);
    });
}

JobSummary add_documents(const std::string& index, const AddOptions& options, const Communicator& ranks) {
    return run_job("add", index, options, ranks, [&](Job& job) {
        std::unique_ptr<Intake> intake;
        job.start([&] {
            check_input_options(options);
            job.open_folder(IndexFolder::Use::update);
            job.manifest = read_manifest(job.index);
            (void)Analyzer(job.manifest.settings.analyzer);
            if (const std::string note = analysis_note(job.manifest.settings.analyzer); !note.empty()) job.note(note);
            intake = std::make_unique<Intake>(job.index, options, job.manifest);
        });
        const std::size_t first_new = job.manifest.slices.size();
        run_pipeline(job, options, intake.get());

        SliceBitmaps losers =
            find_duplicates(job, first_new, options.duplicates, {{0, "the index"}, {first_new, "the new input"}});
        if (ranks.is_master()) {
            SliceBitmaps replaced;
            while (!losers.empty() && losers.begin()->first < first_new)
                replaced.insert(losers.extract(losers.begin()));
            job.summary.documents_deleted = delete_marked(job.index, job.folder(), job.manifest, std::move(replaced));
            summarize_new_slices(job, first_new, losers);
        }
        compact_slices(job, plan_tail_merge(job.manifest, options.slice_size), losers);
        close_intake(job, intake.get());
        return job.commit(Job::Leftovers::keep);
    });
}

JobSummary delete_documents(const std::string& index, const std::vector<std::string>& ids, bool ignore_missing) {
    const Timeline clock;
    IndexFolder folder(index, IndexFolder::Use::update);
    const IndexReader reader(index);
    Manifest manifest = reader.manifest();
    SliceBitmaps marked;
    std::vector<std::string_view> missing;
    for (const std::string& id : ids) {
        if (const std::optional<DocumentAddress> found = reader.find_id(id)) {
            const auto slice = std::ranges::find(reader.slices(), found->slice, [](auto& each) { return &each; });
            mark_document(marked, manifest, slice - reader.slices().begin(), found->document);
        } else {
            missing.emplace_back(id);
        }
    }
    if (!missing.empty() && !ignore_missing) {
        throw Error(fmt::format(
            "{} has no document with the id \"{}\"{}, so nothing was deleted; --ignore-missing deletes the rest", index,
            printable(missing[0]), missing.size() > 1 ? " and lacks " + counted(missing.size() - 1, "other") : ""));
    }
    JobSummary summary;
    summary.unchanged = marked.empty();
    if (summary.unchanged) {
        folder.settle();
    } else {
        summary.documents_deleted = delete_marked(index, folder, manifest, std::move(marked));
        folder.commit(manifest, "");
    }
    describe_index(manifest, summary);
    summary.seconds = clock.seconds();
    return summary;
}

JobSummary compact_index(const std::string& index, const JobOptions& options, const Communicator& ranks) {
    return run_job("compact", index, options, ranks, [&](Job& job) {
        std::vector<SliceGroup> groups;
        job.start([&] {
            job.open_folder(IndexFolder::Use::update);
            job.manifest = read_manifest(job.index);
            for (const SliceInfo& slice : job.manifest.slices) job.summary.documents_deleted += slice.deleted;
        });
        if (ranks.is_master()) groups = plan_purge(job);
        if (job.share(groups.empty())) {
            if (const std::string damage = find_damage_in_commit(job, job.index); !damage.empty())
                throw CorruptFile(damage);
            return job.leave_unchanged(Job::Leftovers::discard);
        }
        compact_slices(job, std::move(groups), {});
        return job.commit(Job::Leftovers::discard);
    });
}

JobSummary merge_indexes(const std::vector<std::string>& sources, const std::string& index, const MergeOptions& options,
                         const Communicator& ranks) {
    return run_job("merge", index, options, ranks, [&](Job& job) {
        SliceOrigins origins;
        job.start([&] {
            if (sources.empty()) throw UsageError("name the indexes to merge");
            open_new_folder(job, options.overwrite);
            if (job.folder().has_commit() && !options.overwrite) refuse_to_replace(job, "");
            merge_settings(job, sources);
            for (const std::string& source : sources) {
                const IndexReader reader(source);
                origins[job.manifest.slices.size()] = source;
                adopt_slices(job, source, reader.manifest());
            }
        });
        for (const std::string& source : sources) {
            const auto damage = find_damage(job, source, [&] { return read_manifest(source).slices; });
            if (!damage.empty()) throw CorruptFile(damage.begin()->second);
        }
        const SliceBitmaps losers = find_duplicates(job, 0, options.duplicates, origins);
        for (const auto& [slice, bitmap] : losers)
            job.summary.skipped[std::string(duplicate_reason)] += count_documents(bitmap);
        compact_slices(job, ranks.is_master() ? plan_purge(job) : std::vector<SliceGroup>(), losers);
        return job.commit(Job::Leftovers::discard);
    });
}

}  // namespace mpindex
