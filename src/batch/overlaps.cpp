#include <optional>

#include "base/meter.hpp"
#include "base/utf8.hpp"
#include "batch/sharing.hpp"
#include "batch/slice_sharing.hpp"
#include "eval/query_reader.hpp"
#include "search/text_overlap.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(OverlapSpan, start, end, first_word, words, documents, ids, context)
MPINDEX_SERIALIZE(Overlap, words, spans)

namespace {

std::vector<std::string> checked_texts(const std::string& path, std::span<const ListedQuery> listed) {
    std::vector<std::string> texts;
    for (const ListedQuery& each : listed) {
        if (!each.error.empty()) throw Error(at_line(path, each.line, each.error));
        if (valid_utf8_bytes(each.text) < each.text.size()) {
            throw Error(at_line(path, each.line, "this is not UTF-8; convert the file first"));
        }
        if (each.vector && each.text.empty()) {
            throw Error(at_line(path, each.line, "this topic is a vector of weights, and overlap needs a text"));
        }
        texts.push_back(each.text);
    }
    return texts;
}

void add_to_summary(const Overlap& overlap, std::size_t min_words, OverlapSummary& summary) {
    ++summary.texts;
    summary.touched += overlap.spans.empty() ? 0 : 1;
    summary.too_short += overlap.words < min_words ? 1 : 0;
    summary.words += overlap.words;
    summary.covered += overlap.covered();
}

/// Calls `collect(number, overlap)` on the master, for each text in order.
template <class Collect>
void share_overlaps(const Index& index, std::span<const std::string> texts, const OverlapOptions& options,
                    const Communicator& ranks, const Meter& meter, Collect collect) {
    const auto work = [&](std::size_t text, SliceRange slices) {
        meter.check();
        return overlap_in(index, slices, texts[text], options);
    };
    batch::share_by_slice(index, {ranks, options.threads}, texts.size(), work,
                          [&](std::size_t text, std::vector<Overlap> parts) {
                              collect(text, join_overlaps(std::move(parts), options.max_ids));
                          });
}

}  // namespace

std::vector<Overlap> find_overlaps(const Index& index, std::span<const std::string> texts,
                                   const OverlapOptions& options, const Communicator& ranks) {
    check_overlap_options(index, options);
    Meter meter(options.watch);
    const auto shared = batch::from_master(ranks, [&] {
        if (!std::ranges::all_of(texts,
                                 [](const std::string& text) { return valid_utf8_bytes(text) == text.size(); })) {
            throw UsageError("a text is not UTF-8; convert it first");
        }
        return std::vector(texts.begin(), texts.end());
    });
    std::vector<Overlap> overlaps;
    share_overlaps(index, shared, options, ranks, meter, [&](std::size_t, Overlap overlap) {
        overlaps.push_back(std::move(overlap));
        meter.report("comparing", overlaps.size(), shared.size());
    });
    return overlaps;
}

OverlapSummary find_overlaps(const Index& index, const QueryFile& file, const OverlapOptions& options,
                             const OverlapVisitor& visit, const Communicator& ranks) {
    check_overlap_options(index, options);
    Meter meter(options.watch);
    OverlapSummary summary;
    std::optional<QueryReader> reader;
    std::vector<ListedQuery> listed;  // on the master
    std::vector<std::string> texts;
    const auto read = [&] {
        listed = (reader ? *reader : reader.emplace(file)).next();
        return checked_texts(file.path, listed);
    };
    const auto collect = [&](std::size_t text, const Overlap& overlap) {
        if (!listed[text].is_blank) add_to_summary(overlap, options.min_words, summary);
        visit(listed[text], overlap);
        meter.report("comparing", summary.texts, reader && reader->is_pipe() ? 0 : texts.size());
    };
    while (!(texts = batch::from_master(ranks, read)).empty()) {
        share_overlaps(index, texts, options, ranks, meter, collect);
    }
    return summary;
}

}  // namespace mpindex
