#include "invert/segment_builder.hpp"

#include "index/document_writer.hpp"
#include "index/id_writer.hpp"
#include "index/skipped_record.hpp"
#include "index/span_directory.hpp"
#include "index/term_merger.hpp"
#include "invert/radix_sort.hpp"
#include "invert/run_reader.hpp"
#include "invert/run_writer.hpp"

namespace mpindex {
namespace {

constexpr std::size_t stream_window_bytes = std::size_t{64} << 10;
constexpr std::size_t smallest_window_bytes = 4096;
constexpr std::size_t windows_per_run = 5;

class SegmentBuilder {
public:
    SegmentBuilder(File& file, std::vector<PlacedParcel> parcels, const IndexSettings& settings,
                   const MergeResources& resources)
        : segment_(file),
          parcels_(std::move(parcels)),
          level_(settings.postings),
          schema_(settings.schema),
          resources_(resources),
          spill_{resources.scratch, resources.memory_bytes / 16} {}

    SegmentInfo build() {
        load_small_parcels();
        const std::uint64_t terms = write_terms();
        write_documents();
        write_directory();
        write_ids();
        write_skipped();
        return segment_.finish(terms);
    }

private:
    /// One read each is cheaper than a window on every part.
    void load_small_parcels() {
        std::uint64_t spilled = 0;
        for (const PlacedParcel& parcel : parcels_) spilled += parcel.blob.file ? parcel.blob.size : 0;
        if (spilled > resources_.memory_bytes / 3) return;
        for (PlacedParcel& parcel : parcels_) parcel.blob = parcel.blob.loaded();
    }

    [[nodiscard]] std::uint64_t reader_bytes() const { return resources_.memory_bytes / 3; }

    template <class Visit>
    void merge_runs(std::span<const PlacedParcel> runs, Visit visit) {
        const std::size_t window = std::clamp<std::size_t>(reader_bytes() / windows_per_run / (runs.size() + 1),
                                                           smallest_window_bytes, stream_window_bytes);
        std::vector<RunReader> readers;
        readers.reserve(runs.size());
        for (const PlacedParcel& run : runs) readers.emplace_back(run, window);
        std::uint32_t entries = 0;
        for (TermMerger<RunReader> merger(readers); !merger.done(); merger.pop()) {
            visit(merger.top());
            if (++entries % 16384 == 0) resources_.checkpoint();
        }
    }

    /// Joins each `fan_in` neighbours into one run in scratch.
    std::vector<PlacedParcel> merge_pass(std::span<const PlacedParcel> runs, std::size_t fan_in) {
        const auto file = std::make_shared<File>(File::scratch(resources_.scratch));
        std::vector<PlacedParcel> merged;
        std::uint64_t offset = 0;
        RunWriter writer(level_, spill_);
        for (std::size_t first = 0; first < runs.size(); first += fan_in) {
            merge_runs(runs.subspan(first, std::min(fan_in, runs.size() - first)),
                       [&](RunReader& run) { writer.copy_part(run.term(), run.part(), run); });
            const std::uint64_t size = writer.finish();
            writer.drain([&](std::string_view bytes) { file->write(bytes); });
            merged.push_back({{nullptr, file, offset, size}});
            offset += size;
        }
        return merged;
    }

    std::uint64_t write_terms() {
        const std::size_t fan_in =
            std::clamp<std::size_t>(reader_bytes() / (sizeof(RunReader) + windows_per_run * smallest_window_bytes), 2,
                                    TermMerger<RunReader>::max_cursors);
        std::vector<PlacedParcel> merged;
        std::span<const PlacedParcel> runs = parcels_;
        while (runs.size() > fan_in) runs = merged = merge_pass(runs, fan_in);

        TermWriter writer(segment_, level_, spill_);
        merge_runs(runs, [&](RunReader& run) { writer.add_part(run.term(), run.part(), run); });
        return writer.finish();
    }

    void write_documents() {
        DocumentWriter writer(segment_, spill_, schema_);
        for (const PlacedParcel& parcel : parcels_) {
            for (BlobReader rows(parcel.part(ParcelPart::documents), stream_window_bytes); !rows.done();) {
                const auto header = load<ParcelBlockHeader>(rows.take(sizeof(ParcelBlockHeader)).data());
                const std::string_view bytes = rows.take(header.bytes);
                const char* at = bytes.data();
                DocumentBlock block{parcel.split_base + header.first_document,
                                    header.record_base + (header.relative != 0 ? parcel.before.records : 0)};
                block.take_encoded(at);
                block.text_fields = schema_.texts();
                block.documents = header.documents;
                block.stats = {at, bytes.data() + bytes.size()};
                writer.add(block);
            }
            resources_.checkpoint();
        }
        writer.finish();
    }

    void write_directory() {
        const auto has_some = [](const PlacedParcel& parcel) { return parcel.part(ParcelPart::directory).size > 0; };
        if (std::ranges::none_of(parcels_, has_some)) return;
        SpanDirectoryWriter spans(segment_);
        for_each_entry(
            [&](ParcelDirectoryEntry entry, std::string_view) { spans.add(entry.first_document, entry.range); });
        segment_.begin(Section::norms);
        for (std::size_t field = 0, fields = schema_.texts(); field < fields; ++field) {
            for_each_entry([&](ParcelDirectoryEntry, std::string_view norms) {
                if (fields == 1) return segment_.append(norms);
                for (std::size_t i = field; i < norms.size(); i += fields) segment_.tail().push_back(norms[i]);
                segment_.settle();
            });
        }
    }

    template <class Visit>
    void for_each_entry(Visit visit) {
        for (const PlacedParcel& parcel : parcels_) {
            for (BlobReader entries(parcel.part(ParcelPart::directory), stream_window_bytes); !entries.done();) {
                auto entry = load<ParcelDirectoryEntry>(entries.take(sizeof(ParcelDirectoryEntry)).data());
                entry.first_document += parcel.split_base;
                visit(entry, entries.take(std::size_t{entry.documents} * schema_.texts()));
            }
            resources_.checkpoint();
        }
    }

    /// Each pass over the parcels picks the next ids that fit in memory. One nearly always takes them all.
    void write_ids() {
        const std::size_t room = std::max<std::size_t>(resources_.memory_bytes / 4 / sizeof(IdEntry), 16);
        // So few ids share the top 32 bits of their hashes that those are left to the sort of ties.
        const auto by_hash = [](const IdEntry& entry) -> std::uint64_t { return entry.hash >> 16; };
        std::uint64_t left = 0;
        for (const PlacedParcel& parcel : parcels_) left += parcel.part(ParcelPart::ids).size / sizeof(IdEntry);
        Buffer<IdEntry> picked;
        picked.reserve(std::min<std::uint64_t>(left, room));
        Buffer<IdEntry> space;

        IdWriter writer(segment_, spill_);
        for (unsigned __int128 from = 0; left > 0; left -= picked.size()) {
            picked.clear();
            auto limit = ~static_cast<unsigned __int128>(0);
            for_each_id([&](const IdEntry& entry) {
                if (entry.order() < from || entry.order() >= limit) return;
                picked.push_back(entry);
                if (picked.size() < room) return;
                IdEntry* const cut = picked.begin() + room / 4 * 3;
                std::ranges::nth_element(picked, cut, {}, &IdEntry::order);
                limit = cut->order();
                picked.set_end(cut);
            });
            radix_sort<4>(std::span(picked), space, by_hash);
            for (IdEntry* tie = picked.begin(); tie != picked.end();) {
                IdEntry* const end = std::find_if(tie + 1, picked.end(),
                                                  [&](const IdEntry& each) { return by_hash(each) != by_hash(*tie); });
                if (end - tie > 1) std::ranges::sort(tie, end, {}, &IdEntry::order);
                tie = end;
            }
            for (const IdEntry& entry : picked) writer.add(entry);
            from = limit;
        }
        writer.finish();
    }

    template <class Visit>
    void for_each_id(Visit visit) {
        for (const PlacedParcel& parcel : parcels_) {
            for (BlobReader ids(parcel.part(ParcelPart::ids), stream_window_bytes); !ids.done();) {
                auto entry = load<IdEntry>(ids.take(sizeof(IdEntry)).data());
                entry.document += parcel.split_base;
                visit(entry);
            }
            resources_.checkpoint();
        }
    }

    void write_skipped() {
        segment_.begin(Section::skipped);
        for (const PlacedParcel& parcel : parcels_) {
            for (BlobReader skips(parcel.part(ParcelPart::skipped), stream_window_bytes); !skips.done();) {
                const bool relative = skips.take(1)[0] != 0;
                SkippedRecord skipped = parse_skipped(skips.take_sized().data());
                skipped.next_document += parcel.split_base;
                const Numbering before = relative ? parcel.before : Numbering{};
                const Numbering place = before.locate({skipped.record, skipped.line});
                skipped.record = place.records;
                skipped.line = place.lines;
                append_skipped(segment_.tail(), skipped);
                segment_.settle();
            }
        }
    }

    SegmentWriter segment_;
    std::vector<PlacedParcel> parcels_;
    PostingsLevel level_;
    const Schema& schema_;
    const MergeResources& resources_;
    SpillPolicy spill_;
};

}  // namespace

SegmentInfo build_segment(File& file, std::vector<PlacedParcel> parcels, const IndexSettings& settings,
                          const MergeResources& resources) {
    return SegmentBuilder(file, std::move(parcels), settings, resources).build();
}

}  // namespace mpindex
