#include "mpindex/import.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <boost/filesystem/operations.hpp>

#include "base/text.hpp"
#include "import/ciff_description.hpp"
#include "import/slice_parcels.hpp"
#include "input/files/file_names.hpp"
#include "input/mapping.hpp"
#include "input/stream/bad_input.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/pipe.hpp"
#include "mpindex/analysis.hpp"
#include "pipeline/schedule.hpp"
#include "update/compaction.hpp"
#include "update/steps.hpp"

namespace mpindex {
namespace {

/// Slices and ranges are sized by text, of which there is about this much for each posting.
constexpr std::uint64_t text_bytes_of_a_posting = 8;

/// A slice is whole bands, so their size must not depend on the memory.
std::uint32_t band_documents_for(std::uint64_t slice_bytes) {
    constexpr std::uint64_t most = 1 << 18;
    return static_cast<std::uint32_t>(
        slice_bytes == 0 ? most
                         : std::clamp<std::uint64_t>(std::bit_floor(slice_bytes / 4096), max_block_documents, most));
}

class CiffImport {
public:
    CiffImport(Job& job, const std::string& file)
        : job_(job),
          path_(file == "-" ? "standard input" : file),
          source_(file == "-" || !fs::is_regular_file(file) ? "stdin" : utf8_name(base_name(file))),
          resources_{job.memory.work(), job.scratch, [this] { checkpoint(); }},
          watch_(resources_.checkpoint),
          reader_(open(file), path_),
          bands_(band_documents_for(job.options.slice_size), job.memory.work(), job.scratch) {
        if (file != "-" && fs::is_regular_file(file)) job.meter.progress.bytes_total = fs::file_size(file);
    }

    [[nodiscard]] const CiffHeader& header() const { return reader_.header(); }

    /// Appends the file's slices to the job's manifest.
    void run() {
        if (header().documents == 0) throw Error(fmt::format("there are no documents in {}", printable(path_)));
        job_.timeline.enter(Activity::parse);
        read_lists();
        read_documents();
        job_.manifest.inputs.push_back({.names = {source_}, .bytes = disk_bytes_});
        job_.log.inputs = {source_};

        job_.timeline.enter(Activity::merge);
        const std::uint64_t slice_bytes =
            job_.options.slice_size > 0 ? job_.options.slice_size : least_default_slice_bytes;
        const std::uint32_t bands = (header().documents - 1) / bands_.band_documents() + 1;
        progress_ = {.stage = "writing", .total = bands};
        for (std::uint32_t first = 0, end = 0; first < bands; first = end) {
            std::uint64_t bytes = 0;
            for (; end < bands && bytes < slice_bytes; ++end)
                bytes += bands_.postings_in(end) * text_bytes_of_a_posting;
            write_slice(first, end, job_.options.partitions > 0 ? job_.options.partitions : ranges_for(bytes));
        }
    }

private:
    SourcePtr open(const std::string& file) try {
        unsigned depth = 0;
        return decompress_fully(open_pipe(file, &disk_bytes_), {job_.memory.input(), path_}, depth);
    } catch (const BadInput& bad) {
        throw Error(fmt::format("{}: {}", printable(path_), bad.what()));
    }

    void checkpoint() {
        job_.meter.progress.bytes_done = job_.meter.progress.text_bytes = disk_bytes_;
        job_.meter.report(progress_.stage, progress_.done, progress_.total);
    }

    void read_lists() {
        std::array<CiffPosting, 4096> space{};
        std::string previous;
        for (progress_ = {.stage = "reading", .total = header().lists}; reader_.next_list(); ++progress_.done) {
            const std::string& term = reader_.term();
            const bool fits = !term.empty() && term.size() <= max_term_bytes;
            if (!fits) ++tallies_["lists left out for a term that is empty or too long"];
            if (fits && term == previous) reader_.fail("the term has two lists; the file is damaged");
            previous = term;
            bands_.begin_list();
            for (std::span<CiffPosting> some; !(some = reader_.read_postings(space)).empty();) {
                // Weights that were rounded down to nothing.
                const std::size_t zeros = std::ranges::remove(some, 0U, &CiffPosting::frequency).size();
                if (zeros > 0) tallies_["postings left out for a frequency of 0"] += zeros;
                if (fits) bands_.add_postings(term, some.first(some.size() - zeros));
                if (some.size() == space.size()) checkpoint();
            }
            if (progress_.done % 1024 == 0) checkpoint();
        }
    }

    void read_documents() {
        for (std::uint32_t number = 0; const std::optional<CiffDocument> document = reader_.next_document(); ++number) {
            bands_.add_document(number, *document);
            if (number % 65536 == 0) checkpoint();
        }
        bands_.close();
    }

    void write_slice(std::uint32_t first_band, std::uint32_t end_band, std::uint32_t ranges) {
        SliceParcels parcels(bands_, first_band, ranges, job_.manifest.settings, source_, resources_);
        for (std::uint32_t band = first_band; band < end_band; ++band, ++progress_.done) {
            parcels.add_band(band);
            bands_.drop(band);
        }
        SliceInfo slice{.counts = parcels.counts()};
        slice.counts.tallies.merge(std::exchange(tallies_, {}));

        const fs::path staged = job_.staging / "imported";
        make_folder(staged);
        std::uint64_t terms = 0;
        for (std::uint32_t range = 0; range < ranges; ++range) {
            File file = File::create(staged / segment_name(range));
            slice.segments.push_back(build_segment(file, parcels.take(range), job_.manifest.settings, resources_));
            terms += slice.segments.back().terms;
            file.sync();
            file.close();
            ++job_.counters.segments;
        }
        if (terms != parcels.lists())
            throw Error(fmt::format("{}: a term has two lists; the file is damaged", printable(path_)));
        job_.folder().publish_slice(staged, slice);
        fs::remove_all(staged);
        job_.manifest.slices.push_back(std::move(slice));
    }

    Job& job_;
    std::string path_;
    std::string source_;
    Progress progress_;
    MergeResources resources_;
    PipeWatch watch_;
    std::uint64_t disk_bytes_ = 0;
    CiffReader reader_;
    Bands bands_;
    std::map<std::string, std::uint64_t> tallies_;
};

AnalyzerSettings choose_analyzer(const Job& job, const ImportOptions& options, const CiffDescription& described) {
    if (!options.analyzer.empty()) return make_analyzer_settings(options.analyzer, options.stemmer, options.stopwords);
    if (described.analyzer.empty()) {
        job.note(
            "the file names no analyzer, so queries will be analysed as standard; if its terms are stemmed, as "
            "Anserini's are, give --analyzer english");
        return make_analyzer_settings("standard", options.stemmer, options.stopwords);
    }
    const std::string& stemmer = options.stemmer.empty() ? described.stemmer : options.stemmer;
    if (!options.stopwords.empty()) return make_analyzer_settings(described.analyzer, stemmer, options.stopwords);
    for (const char* const list : {"", "none", "english"}) {
        AnalyzerSettings settings = make_analyzer_settings(described.analyzer, stemmer, list);
        if (settings.stopwords.size() == described.stop_words) return settings;
    }
    throw Error(
        fmt::format("the exported index had a list of {} that the file does not hold; name it with --stopwords, "
                    "or give --stopwords none",
                    counted(described.stop_words, "stop word")));
}

/// So that `add` fills a named field from the key of that name.
std::string mapping_for(const Schema& schema) {
    if (schema == Schema()) return {};
    const std::string& name = schema[0].name;
    return record_mapping({schema.has_weights() ? InputOptions{.vector_field = name} : InputOptions{.fields = {name}}},
                          "");
}

}  // namespace

JobSummary import_ciff(const std::string& file, const std::string& index, const ImportOptions& options) {
    JobOptions alone = options;
    alone.threads = 1;
    return run_job("import", index, alone, this_process(), [&](Job& job) {
        job.start([&] {
            open_new_folder(job, options.overwrite);
            if (job.folder().has_commit() && !options.overwrite) refuse_to_replace(job, "");
        });
        try {
            CiffImport ciff(job, file);
            const CiffDescription described = parse_description(ciff.header().description);
            job.manifest.settings = {.analyzer = choose_analyzer(job, options, described),
                                     .postings = PostingsLevel::freqs,
                                     .schema = described.schema};
            job.manifest.mapping = mapping_for(described.schema);
            ciff.run();
        } catch (const MemoryTooSmall& error) {
            throw Error(fmt::format("{}; {}", error.what(), job.advise(job.memory.input(), error.needed_bytes())));
        }
        compact_slices(job, {}, find_duplicates(job, 0, options.duplicates));
        summarize_new_slices(job, 0, {});
        return job.commit(Job::Leftovers::discard);
    });
}

}  // namespace mpindex
