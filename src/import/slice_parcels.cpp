#include "import/slice_parcels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/content.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "codec/length_code.hpp"
#include "invert/cosine_norm.hpp"
#include "invert/parcel_rows.hpp"
#include "invert/run_writer.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Consecutive rows of the document table that go to one range.
constexpr std::uint32_t rows_for_a_range = 4096;

void decode_postings(const BandPart& part, std::vector<RunWriter::Posting>& postings) {
    postings.resize(part.count);
    const char* at = part.postings.data();
    for (RunWriter::Posting& posting : postings) posting = {get_varint32(at), get_varint32(at)};
}

}  // namespace

SliceParcels::SliceParcels(const Bands& bands, std::uint32_t first_band, std::uint32_t ranges,
                           const IndexSettings& settings, const std::string& source, const MergeResources& resources)
    : bands_(bands),
      first_band_(first_band),
      settings_(settings),
      source_(source),
      resources_(resources),
      store_(resources.memory_bytes / 4, resources.scratch),
      parcels_(ranges) {}

void SliceParcels::add_band(std::uint32_t band) {
    total_documents(band);
    bands_.visit_parts(band, [&](std::span<const BandPart> parts) { write_runs(band, parts); });
    write_documents(band);
}

void SliceParcels::total_documents(std::uint32_t band) {
    totals_.assign(bands_.band_documents(), {});
    bands_.visit_parts(band, [&](std::span<const BandPart> parts) {
        for (const BandPart& part : parts) {
            lists_ += part.earlier_bands <= first_band_ ? 1 : 0;
            decode_postings(part, postings_);
            for (const auto [document, frequency] : postings_) {
                Totals& totals = totals_[document];
                ++totals.distinct_terms;
                totals.squared_weights += squared_weight(frequency);
                if ((totals.length += frequency) <= max_weight_sum) continue;
                throw Error(fmt::format("{}: the frequencies of docid {} add up to more than the limit of {}",
                                        printable(source_), band * bands_.band_documents() + document,
                                        with_commas(max_weight_sum)));
            }
        }
        resources_.checkpoint();
    });
    norms_.resize(totals_.size());
    std::ranges::transform(totals_, norms_.begin(), [](const Totals& totals) { return encode_length(totals.length); });
}

void SliceParcels::write_runs(std::uint32_t band, std::span<const BandPart> parts) {
    const auto ranges = static_cast<std::uint32_t>(parcels_.size());
    std::vector<std::vector<const BandPart*>> by_range(ranges);
    for (const BandPart& part : parts) by_range[range_of(hash_bytes(part.term), ranges)].push_back(&part);

    RunWriter run(settings_.postings, {{}, SIZE_MAX});
    Bytes parcel;
    for (std::uint32_t range = 0; range < ranges; ++range) {
        std::vector<const BandPart*>& own = by_range[range];
        if (own.empty()) continue;
        // Not every engine writes its terms in byte order.
        if (!std::ranges::is_sorted(own, {}, &BandPart::term)) std::ranges::stable_sort(own, {}, &BandPart::term);
        for (const BandPart* part : own) {
            decode_postings(*part, postings_);
            run.add_list(part->term, postings_, norms_.data());
        }
        parcel.clear();
        parcel.reserve(run.finish());
        run.drain([&](std::string_view bytes) { parcel.append(bytes); });
        parcels_[range].push_back({store_.keep(parcel.view()), 0, base_of(band), {}});
    }
    resources_.checkpoint();
}

void SliceParcels::write_documents(std::uint32_t band) {
    const auto ranges = static_cast<std::uint32_t>(parcels_.size());
    std::vector<Bytes> ids(ranges);
    std::vector<Bytes> rows(ranges);
    Bytes directory;
    std::uint64_t held_bytes = 0;
    const auto send = [&] {
        for (std::uint32_t range = 0; range < ranges; ++range) {
            if (ids[range].empty() && rows[range].empty() && directory.empty()) continue;
            ParcelHeader header;
            header[ParcelPart::ids] = ids[range].size();
            header[ParcelPart::documents] = rows[range].size();
            header[ParcelPart::directory] = directory.size();
            Bytes parcel;
            parcel.append(bytes_of(header));
            parcel.append(std::exchange(ids[range], {}));
            parcel.append(std::exchange(rows[range], {}));
            parcel.append(std::exchange(directory, {}));  // so range 0 takes it all
            parcels_[range].push_back({store_.keep(parcel.view()), 0, 0, {}});
        }
        held_bytes = 0;
    };

    DocumentBlockEncoder encoder(settings_);
    std::vector<DocumentStats> stats;
    std::uint32_t next = 0;
    const auto close_block = [&] {
        const std::uint32_t first = base_of(band) + next - encoder.size();
        const ParcelBlockHeader header{first, static_cast<std::uint16_t>(encoder.size())};
        Bytes block;
        encoder.finish(block);
        const std::uint32_t range = first / rows_for_a_range % ranges;
        append_block(header, block.view(), stats, range, rows[range], directory);
        held_bytes += block.size() + row_bytes_beside(stats.size());
        stats.clear();
        if (held_bytes > resources_.memory_bytes / 16) send();
    };

    bands_.visit_documents(band, [&](const CiffDocument& document) {
        const Totals& totals = totals_[next];
        counts_.add_document(totals.length, totals.distinct_terms);
        if (encode_length(document.length) != norms_[next])
            ++counts_.tallies["documents whose stated length is not the sum of their frequencies"];
        stats.push_back({totals.length, totals.distinct_terms, cosine_norm_of(totals.squared_weights)});
        const std::uint64_t hash = hash_bytes(document.id);
        ids[range_of(hash, ranges)].append(bytes_of(IdEntry::of(hash, base_of(band) + next)));
        encoder.add(document.id, source_, std::uint64_t{band} * bands_.band_documents() + ++next, {});
        if (encoder.full()) close_block();
    });
    if (encoder.size() > 0) close_block();
    send();
}

}  // namespace mpindex
