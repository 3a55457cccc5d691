#include "invert/segment_rewriter.hpp"

#include "index/block_contents.hpp"
#include "index/document_writer.hpp"
#include "index/id_cursor.hpp"
#include "index/id_writer.hpp"
#include "index/postings_cursor.hpp"
#include "index/skipped_record.hpp"
#include "index/span_directory.hpp"
#include "index/term_key.hpp"
#include "index/term_merger.hpp"
#include "index/term_writer.hpp"

namespace mpindex {
namespace {

/// A segment whose range overlaps the one being written.
struct SourceSegment {
    const SourceSlice* slice;
    const SegmentFile* file;
    bool is_wider;  // than the range, so that it also holds other terms and ids
};

/// The terms of such a segment that belong to the range.
struct RangeTerms {
    SourceSegment segment;
    TermRange range;
    TermCursor terms;

    [[nodiscard]] bool next() {
        while (terms.next()) {
            if (!segment.is_wider || range_of(hash_of_key(terms.term()), range.count) == range.number) return true;
        }
        return false;
    }
    [[nodiscard]] std::string_view term() const { return terms.term(); }
};

/// The surviving postings of one list, as a ListSource.
class SurvivingPostings {
public:
    SurvivingPostings(const TermInfo& info, const SourceSlice& slice, std::uint32_t field)
        : list_(info), slice_(slice) {
        const DocumentTable& table = slice.reader().documents();
        if (field < table.schema().texts()) norms_ = table.norms(field).data();
    }

    /// Each stretch of a block without a dropped document is one part.
    void copy(std::string_view term, TermWriter& writer, const std::function<void()>& checkpoint) {
        for (std::uint32_t block = 0; block < list_.blocks(); ++block) {
            list_.load_block(block);
            const std::span<const std::uint32_t> documents = list_.documents();
            const std::uint32_t* const frequencies = list_.frequencies();
            for (next_ = 0; next_ < documents.size(); ++next_) {
                ListPart part;
                std::uint32_t end = next_;
                for (; end < documents.size() && slice_.survives(documents[end]); ++end)
                    part.occurrences += frequencies[end];
                if (end == next_) continue;
                part.documents = end - next_;
                part.last_document = slice_.number_of(documents[end - 1]);
                if (list_.term().level == PostingsLevel::positions) list_.select_gaps(next_, end);
                next_number_ = 0;
                writer.add_part(term, part, *this);
            }
            if (block % 4096 == 4095) checkpoint();
        }
    }

    void read_postings(std::size_t count, std::uint32_t* gaps, std::uint32_t* frequencies, std::uint8_t* lengths) {
        const std::uint32_t* const documents = &list_.documents()[next_];
        const std::uint32_t* const counts = list_.frequencies() + next_;
        std::uint32_t next_number = next_number_;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t number = slice_.number_of(documents[i]);
            gaps[i] = number - std::exchange(next_number, number + 1);
            frequencies[i] = counts[i] - 1;
            lengths[i] = norms_ != nullptr ? norms_[documents[i]] : 0;
        }
        next_number_ = next_number;
        next_ += static_cast<std::uint32_t>(count);
    }
    void read_positions(std::size_t count, std::uint32_t* positions) { list_.read_gaps(count, positions); }

private:
    PostingsCursor list_;
    const SourceSlice& slice_;
    const std::uint8_t* norms_ = nullptr;  // a keyword has none
    std::uint32_t next_ = 0;               // in the block
    std::uint32_t next_number_ = 0;
};

class SegmentRewriter {
public:
    SegmentRewriter(File& file, std::span<const SourceSlice> sources, TermRange range, const RewriteContext& context,
                    Counts& counts)
        : segment_(file),
          sources_(sources),
          range_(range),
          settings_(context.settings),
          resources_(context.resources),
          is_live_(context.is_live),
          counts_(counts),
          spill_{resources_.scratch, resources_.memory_bytes / 16},
          encoder_(settings_) {
        for (const SourceSlice& slice : sources) {
            const auto files = slice.reader().segments();
            const std::size_t first = range.number * files.size() / range.count;
            for (std::size_t i = first; i < first + std::max<std::size_t>(files.size() / range.count, 1); ++i) {
                overlapping_.push_back({&slice, &files[i], files.size() < range.count});
            }
        }
    }

    SegmentInfo write() {
        const std::uint64_t terms = write_terms();
        write_documents();
        if (range_.number == 0) write_directory();
        write_ids();
        segment_.begin(Section::skipped);
        if (range_.number == 0)
            std::ranges::for_each(sources_, [&](const SourceSlice& slice) { write_skipped(slice); });
        return segment_.finish(terms);
    }

private:
    void step(std::uint64_t work = 1) {
        work_ += work;
        if (work_ < 32768) return;
        work_ = 0;
        resources_.checkpoint();
    }

    std::uint64_t write_terms() {
        std::vector<RangeTerms> cursors;
        for (const SourceSegment& each : overlapping_)
            cursors.push_back({each, range_, TermCursor(*each.file, settings_.postings)});
        TermWriter writer(segment_, settings_.postings, spill_);
        for (TermMerger<RangeTerms> merger(cursors); !merger.done(); merger.pop()) {
            const RangeTerms& top = merger.top();
            SurvivingPostings(top.terms.info(), *top.segment.slice, field_of(top.term()))
                .copy(top.term(), writer, resources_.checkpoint);
            step(1 + top.terms.info().occurrences / 16);
        }
        return writer.finish();
    }

    /// Calls `visit(slice, first, end, range)` for stretches of documents, which are dealt to the ranges as grains are
    /// in a build. A block goes with the stretch in which it starts.
    template <class Visit>
    void deal_stretches(Visit visit) const {
        constexpr std::uint32_t stretch = 1024;
        std::uint32_t range = 0;
        for (const SourceSlice& slice : sources_) {
            const std::uint32_t size = slice.reader().size();
            for (std::uint32_t first = 0; first < size; first += stretch, range = (range + 1) % range_.count) {
                visit(slice, first, std::min(first + stretch, size), range);
            }
        }
    }

    void write_documents() {
        DocumentWriter writer(segment_, spill_, settings_.schema);
        deal_stretches([&](const SourceSlice& slice, std::uint32_t first, std::uint32_t end, std::uint32_t range) {
            for (std::uint32_t next = first; range == range_.number && next < end;) {
                const DocumentBlock block = slice.reader().documents().block_of(next, DocumentTable::Parts::whole);
                if (block.first_document >= first) copy_block(block, slice, writer);
                next = block.first_document + block.size();
                step(64 + (block.names.size() + block.stored.size() + block.keywords.size()) / 64);
            }
        });
        writer.finish();
    }

    void write_directory() {
        SpanDirectoryWriter spans(segment_);
        std::uint32_t dealt = 0;
        deal_stretches([&](const SourceSlice& slice, std::uint32_t first, std::uint32_t end, std::uint32_t range) {
            const DocumentBlock last = slice.reader().documents().block_of(end - 1);
            const std::uint32_t after = slice.number_of(last.first_document + last.size());
            if (after > dealt) spans.add(std::exchange(dealt, after), range);
            step(end - first);
        });
        segment_.begin(Section::norms);
        for (std::uint32_t field = 0; field < settings_.schema.texts(); ++field) {
            deal_stretches([&](const SourceSlice& slice, std::uint32_t first, std::uint32_t end, std::uint32_t) {
                const std::span<const std::uint8_t> norms = slice.reader().documents().norms(field);
                for (std::uint32_t document = first; document < end; ++document) {
                    if (slice.survives(document)) segment_.tail().push_back(static_cast<char>(norms[document]));
                }
                segment_.settle();
                step(16);
            });
        }
    }

    void copy_block(DocumentBlock block, const SourceSlice& slice, DocumentWriter& writer) {
        const std::uint32_t first = std::exchange(block.first_document, slice.number_of(block.first_document));
        Bytes stats;
        std::uint32_t kept = 0;
        block.for_each_stats([&](std::uint32_t row, std::span<const DocumentStats> by_field) {
            if (!slice.survives(first + row)) return;
            counts_.add_document(by_field);
            for (const DocumentStats& each : by_field) append_stats(stats, each);
            ++kept;
        });
        if (kept == block.size()) return writer.add(block);
        if (kept == 0) return;

        BlockContents contents(block, settings_);
        names_.open(block);
        for (std::uint32_t row = 0; row < block.size(); ++row) {
            names_.next();
            if (!slice.survives(first + row)) continue;
            encoder_.add(names_.is_numbered() ? "" : names_.id(), names_.source(), names_.record(), contents.row(row));
        }
        Bytes encoded;
        encoder_.finish(encoded);
        DocumentBlock survivors{.first_document = block.first_document,
                                .stats = stats.view(),
                                .documents = kept,
                                .text_fields = block.text_fields};
        const char* at = encoded.data();
        survivors.take_encoded(at);
        writer.add(survivors);
    }

    void write_ids() {
        std::vector<IdCursor> cursors;
        for (const SourceSegment& each : overlapping_) cursors.emplace_back(*each.file, range_.number, range_.count);
        IdWriter writer(segment_, spill_);
        for (IdMerger ids(cursors); !ids.done(); ids.pop(), step()) {
            const SourceSlice& slice = *overlapping_[ids.index()].slice;
            const IdEntry entry = ids.top();
            if (slice.survives(entry.document)) writer.add({entry.hash, slice.number_of(entry.document)});
        }
        writer.finish();
    }

    /// The slice's skipped records and its losers, in input order.
    void write_skipped(const SourceSlice& slice) {
        const SliceReader& reader = slice.reader();
        const auto list = [&](SkippedRecord skipped) {
            skipped.next_document = slice.number_of(skipped.next_document);
            append_skipped(segment_.tail(), skipped);
            segment_.settle();
            ++counts_.skipped[std::string(skipped.reason)];
            step(16 + skipped.cause.size() / 2);
        };
        std::uint32_t next = 0;
        const auto list_losers_before = [&](std::uint32_t end) {
            for (; next < end && !slice.losers().empty(); ++next) {
                if (!has_document(slice.losers(), next)) continue;
                const DocumentName name = reader.documents().name(next);
                list({next, name.record, 0, name.source, duplicate_reason, duplicate_cause(name.id)});
            }
        };
        for_each_skipped(reader.segments()[0], [&](const SkippedRecord& skipped) {
            list_losers_before(skipped.next_document);
            const std::optional<std::string_view> id = id_named_by(skipped);
            list(id && !is_live_(*id) ? without_id(skipped) : skipped);
        });
        list_losers_before(reader.size());
        counts_.bad_records += reader.info().counts.bad_records;
        for (const auto& [what, count] : reader.info().counts.tallies) counts_.tallies[what] += count;
    }

    SegmentWriter segment_;
    std::span<const SourceSlice> sources_;
    TermRange range_;
    const IndexSettings& settings_;
    const MergeResources& resources_;
    const std::function<bool(std::string_view)>& is_live_;
    Counts& counts_;
    SpillPolicy spill_;
    std::vector<SourceSegment> overlapping_;
    NameCursor names_;
    DocumentBlockEncoder encoder_;
    std::uint64_t work_ = 0;
};

}  // namespace

SegmentInfo rewrite_segment(File& file, std::span<const SourceSlice> sources, TermRange range,
                            const RewriteContext& context, Counts& counts) {
    return SegmentRewriter(file, sources, range, context, counts).write();
}

}  // namespace mpindex
