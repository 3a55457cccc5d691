#include "mpindex/analysis.hpp"
#include "pipeline/pipeline.hpp"
#include "update/compaction.hpp"
#include "update/damage.hpp"
#include "update/steps.hpp"

namespace mpindex {
namespace {

void check_input_options(const AddOptions& options) {
    if (options.inputs.empty() && !options.records) throw UsageError("name at least one input");
    if (!options.skip_bad_records && (options.max_errors != UINT64_MAX || options.max_error_percent < 100)) {
        throw UsageError("--max-errors needs --on-error skip");
    }
}

std::unique_ptr<Intake> open_intake(Job& job, const AddOptions& options) {
    auto intake = std::make_unique<Intake>(job.index, options, job.manifest, [&] { job.meter.check(); });
    intake->weigh(job);
    // An addition reads the ids of the whole index, and may merge its last slices.
    job.work_bytes += bytes_of_slices(job.manifest) / 16;
    return intake;
}

/// Appends the slices of the input to the master's manifest, keeping those that an earlier run finished.
void read_input(Job& job, const AddOptions& options, Intake* intake) {
    const auto damage = find_damage(job, job.index, [&] { return job.folder().waiting_slices(); });
    if (intake != nullptr) {
        intake->note_doubts(job);
        intake->keep_finished_slices(job, damage);
    }
    run_pipeline(job, options, intake);
}

/// The last step of a command that read input.
void close_intake(Job& job, const Intake* intake) {
    if (intake == nullptr) return;
    intake->check_unchanged();
    job.log.inputs = job.manifest.inputs.back().names;
}

}  // namespace

IndexSettings settings_of(const BuildOptions& options) {
    IndexSettings settings{.analyzer = make_analyzer_settings(options.analyzer, options.stemmer, options.stopwords),
                           .postings = options.postings,
                           .store = options.store || options.store_records,
                           .store_records = options.store_records,
                           .schema = schema_of(options.input)};
    if (!settings.schema.has_weights()) return settings;

    const AnalyzerSettings as_given = make_analyzer_settings("whitespace", "", "");
    if (settings.analyzer != as_given && settings.analyzer != make_analyzer_settings(BuildOptions().analyzer, "", "")) {
        throw UsageError("--vector-field takes terms as they are, so leave out --analyzer, --stemmer and --stopwords");
    }
    if (options.postings == PostingsLevel::docs) {
        throw UsageError("--postings docs would drop the weights of --vector-field");
    }
    settings.analyzer = as_given;
    settings.postings = PostingsLevel::freqs;
    return settings;
}

JobSummary build_index(const std::string& index, const BuildOptions& options, const Communicator& ranks) {
    return run_job("build", index, options, ranks, [&](Job& job) {
        std::unique_ptr<Intake> intake;
        std::optional<std::uint64_t> fingerprint;
        bool is_repeat = false;
        job.start([&] {
            check_input_options(options);
            job.manifest.settings = settings_of(options);
            open_new_folder(job, options.overwrite);
            intake = open_intake(job, options);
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
                if (job.ranks.is_master()) job.manifest = read_manifest(job.index);
                return job.leave_unchanged(Job::Leftovers::keep);
            }
            job.note(damage.substr(0, damage.find(';')) + "; building the index again");
        }
        read_input(job, options, intake.get());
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
            intake = open_intake(job, options);
        });
        const std::size_t first_new = job.manifest.slices.size();
        read_input(job, options, intake.get());

        SliceBitmaps losers =
            find_duplicates(job, first_new, options.duplicates, {{0, "the index"}, {first_new, "the new input"}});
        if (job.ranks.is_master()) {
            intake->protect_namesakes(job, losers);
            SliceBitmaps replaced;
            while (!losers.empty() && losers.begin()->first < first_new)
                replaced.insert(losers.extract(losers.begin()));
            job.summary.documents_deleted = delete_marked(job.folder(), job.manifest, std::move(replaced));
            summarize_new_slices(job, first_new, losers);
        }
        compact_slices(job, plan_tail_merge(job.manifest, options.slice_size), losers);
        close_intake(job, intake.get());
        return job.commit(Job::Leftovers::keep);
    });
}

}  // namespace mpindex
