#include "invert/split_inverter.hpp"

#include "base/hash.hpp"
#include "invert/parcel_rows.hpp"

namespace mpindex {
namespace {

void add_id(std::vector<Bytes>& ids_by_range, std::string_view id, std::uint32_t document) {
    const std::uint64_t hash = hash_bytes(id);
    ids_by_range[range_of(hash, static_cast<std::uint32_t>(ids_by_range.size()))].append(
        bytes_of(IdEntry::of(hash, document)));
}

/// Counts all that the parcel's header does not count yet as `part`.
void end_part(Bytes& parcel, ParcelPart part) {
    auto header = load<ParcelHeader>(parcel.data());
    header[part] = parcel.size() - std::accumulate(header.sizes.begin(), header.sizes.end(), sizeof header);
    store(parcel.data(), header);
}

/// The part of a parser's memory for what waits beside the batch: ids, names, stored text and skips.
constexpr std::uint64_t side_fraction = 16;
constexpr std::uint64_t side_bytes_per_field = sizeof(DocumentStats) + 8;

/// The part of the rest that is for keywords and weights.
std::uint64_t value_bytes(const Schema& schema, std::uint64_t memory_bytes) {
    if (schema.has_weights()) return memory_bytes / 8 * 5;
    return schema.keywords() > 0 ? memory_bytes / 6 : 0;
}

/// Lets the sender append its label to a parcel without moving it.
constexpr std::size_t label_room = 128;

}  // namespace

void DeferredIds::add(std::string_view source, std::uint32_t document, std::uint64_t record) {
    if (count_++ == 0) source_ = source;
    if (streaks_.empty() || document != streaks_.back().first_document + streaks_.back().documents ||
        record != streaks_.back().first_record + streaks_.back().documents) {
        streaks_.push_back({document, 0, record});
    }
    ++streaks_.back().documents;
}

void DeferredIds::send(std::uint64_t records_before, std::uint32_t ranges, const ParcelSink& sink) const {
    std::vector<Bytes> ids(ranges);
    std::uint32_t added = 0;
    for (const Streak& streak : streaks_) {
        for (std::uint32_t i = 0; i < streak.documents; ++i) {
            add_id(ids, numbered_id(source_, records_before + streak.first_record + i), streak.first_document + i);
            if (++added % per_flush != 0 && added != count_) continue;
            for (std::uint32_t range = 0; range < ranges; ++range) {
                ParcelHeader header;
                header[ParcelPart::ids] = ids[range].size();
                Bytes parcel;
                parcel.append(bytes_of(header));
                parcel.append(std::exchange(ids[range], {}));
                sink(range, 0, std::move(parcel));
            }
        }
    }
}

SplitInverter::SplitInverter(const IndexSettings& settings, std::uint64_t memory_bytes)
    : side_bytes_limit_(memory_bytes / side_fraction),
      text_fields_(settings.schema.texts()),
      has_weights_(settings.schema.has_weights()),
      batch_(settings, memory_bytes - 3 * side_bytes_limit_ - value_bytes(settings.schema, memory_bytes)),
      run_(settings.postings, {{}, SIZE_MAX}),
      encoder_(settings) {
    if (const std::uint64_t bytes = value_bytes(settings.schema, memory_bytes); bytes > 0) {
        values_.emplace(settings, bytes, memory_bytes);
    }
}

void SplitInverter::begin_split(std::uint32_t ranges, ParcelSink sink) {
    sink_ = std::move(sink);
    documents_ = 0;
    ids_.resize(ranges);
}

void SplitInverter::begin_grain(std::uint64_t number, const GrainOrigin& origin) {
    close_block();
    grain_range_ = static_cast<std::uint32_t>(number % ids_.size());
    origin_ = origin;
}

void SplitInverter::add(std::string_view id, std::string_view source, std::uint64_t record, const Content& content) {
    const std::uint64_t side_bytes_per_document = sizeof(IdEntry) + text_fields_ * side_bytes_per_field;
    if (block_bytes_.size() + batch_.documents() * side_bytes_per_document > side_bytes_limit_) flush();
    while ((values_ && !values_->has_room_for(content)) || !batch_.add(has_weights_ ? Content{} : content)) flush();
    if (values_) values_->add(content);

    if (!id.empty()) {
        add_id(ids_, id, documents_);
    } else if (origin_.relative) {
        split_.deferred.add(source, documents_, origin_.before.records + record);
    } else {
        add_id(ids_, numbered_id(source, origin_.before.records + record), documents_);
    }
    ++documents_;
    encoder_.add(id, source, record, content);
    if (encoder_.full()) close_block();
}

void SplitInverter::skip(SkippedRecord skipped) {
    ++split_.counts.skipped[std::string(skipped.reason)];
    skipped.next_document = documents_;
    const Numbering place = origin_.before.locate({skipped.record, skipped.line});
    skipped.record = place.records;
    skipped.line = place.lines;
    skipped_.push_back(static_cast<char>(origin_.relative));
    append_skipped(skipped_, skipped);
    if (skipped_.size() > side_bytes_limit_ / 4) flush();
}

void SplitInverter::close_block() {
    const std::uint32_t size = encoder_.size();
    if (size == 0) return;
    const std::size_t start = block_bytes_.size();
    encoder_.finish(block_bytes_);
    blocks_.push_back({{documents_ - size, static_cast<std::uint16_t>(size), origin_.relative, origin_.before.records,
                        block_bytes_.size() - start},
                       grain_range_});
}

void SplitInverter::pack_blocks(std::span<Bytes> parcels) {
    for (std::uint32_t document = 0; document < batch_.documents(); ++document) {
        for (std::uint32_t field = 0; field < text_fields_; ++field) {
            stats_.push_back(has_weights_ && values_ ? values_->stats(document) : batch_.stats(document, field));
        }
        split_.counts.add_document(std::span(stats_).last(text_fields_));
    }
    const char* encoded = block_bytes_.data();
    auto next = stats_.begin();
    for (const auto& [header, range] : blocks_) {
        const std::span rows(next, std::size_t{header.documents} * text_fields_);
        append_block(header, {encoded, header.bytes}, rows, range, parcels[range], directory_);
        encoded += header.bytes;
        next += std::ssize(rows);
    }
    stats_.erase(stats_.begin(), next);
    blocks_.clear();
    block_bytes_.clear();
}

void SplitInverter::flush() {
    const auto ranges = static_cast<std::uint32_t>(ids_.size());
    const std::uint32_t first_document = documents_ - batch_.documents();
    if (batch_.documents() == Batch::max_documents) ++split_.crowded_flushes;
    batch_.sort(ranges);
    if (values_) values_->sort(ranges);

    std::vector<std::size_t> most_row_bytes(ranges);
    for (const auto& [header, range] : blocks_) {
        const std::size_t stats = std::size_t{header.documents} * text_fields_;
        most_row_bytes[range] += header.bytes + row_bytes_beside(stats);
        most_row_bytes[0] += directory_bytes_for(stats);
    }
    std::vector<Bytes> parcels(ranges);
    const auto send = [&](std::uint32_t range) {
        Bytes& parcel = parcels[range];
        end_part(parcel, ParcelPart::documents);
        if (range == 0) parcel.append(std::exchange(skipped_, {}));
        end_part(parcel, ParcelPart::skipped);
        if (range == 0) parcel.append(std::exchange(directory_, {}));
        end_part(parcel, ParcelPart::directory);
        sink_(range, first_document, std::move(parcel));
    };
    for (std::uint32_t range = 0; range < ranges; ++range) {
        Bytes& parcel = parcels[range];
        batch_.write_run(range, run_);
        if (values_) values_->write_run(range, run_);
        parcel.reserve(run_.finish() + ids_[range].size() + most_row_bytes[range] + (range == 0 ? skipped_.size() : 0) +
                       label_room);
        run_.drain([&](std::string_view bytes) { parcel.append(bytes); });
        parcel.append(std::exchange(ids_[range], {}));
        end_part(parcel, ParcelPart::ids);
        // Rows need every run's counts, so the parcels that carry rows wait for the last run.
        if (most_row_bytes[range] == 0) send(range);
    }
    pack_blocks(parcels);
    for (std::uint32_t range = 0; range < ranges; ++range) {
        if (most_row_bytes[range] > 0) send(range);
    }
    if (const std::uint64_t cut = batch_.take_long_tokens(); cut > 0)
        split_.counts.tallies["tokens cut for length"] += cut;
    batch_.clear();
    if (values_) values_->clear();
    ++split_.flushes;
}

InvertedSplit SplitInverter::finish_split() {
    close_block();
    flush();
    split_.flushes += split_.deferred.flushes();
    return std::exchange(split_, {});
}

}  // namespace mpindex
