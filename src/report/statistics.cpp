#include "mpindex/statistics.hpp"

#include <boost/filesystem/operations.hpp>

#include "base/meter.hpp"
#include "commit/slice_marker.hpp"
#include "index/vocabulary.hpp"

namespace mpindex {

Statistics read_statistics(const std::string& index, const Watch& watch) {
    Meter meter(watch);
    const fs::path folder = index;
    const bool finished = fs::exists(folder / manifest_name) || !fs::exists(folder / resume_name);
    Manifest unfinished;
    if (!finished) unfinished.slices = marked_slices(folder);
    const IndexReader reader = finished ? IndexReader(folder) : IndexReader(folder, unfinished);
    const Counts totals = trapped([&] { return reader.live_totals(); });
    meter.report("counting terms", 0, 0);
    Statistics statistics{.finished = finished,
                          .settings = reader.settings(),
                          .documents = totals.documents,
                          .skipped = totals.skipped_records(),
                          .skipped_files = totals.skipped_files(),
                          .skipped_by_reason = totals.skipped,
                          .documents_without_terms = totals.empty_documents,
                          .also_counted = totals.tallies,
                          .terms = trapped([&] { return count_terms(reader, &meter); }),
                          .tokens = totals.tokens,
                          .postings = totals.postings};
    for (const SliceInfo& slice : reader.manifest().slices) {
        ++statistics.slices;
        statistics.deleted += slice.deleted;
        statistics.segments += slice.segments.size();
        statistics.bytes += slice.bytes();
    }
    const Schema& schema = reader.settings().schema;
    for (std::uint32_t field = 0; finished && field < schema.texts(); ++field) {
        const FieldCounts counts = totals.of_field(field);
        statistics.fields.push_back({schema[field].name, counts.documents, counts.tokens, counts.postings});
    }
    statistics.records = statistics.documents + statistics.deleted + statistics.skipped;
    return statistics;
}

}  // namespace mpindex
