#include "pipeline/parser.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include "base/text.hpp"

namespace mpindex {
namespace {

/// A grain's bytes may run on past its last record.
std::uint64_t record_bytes_in(const GrainLayout& layout) {
    std::uint64_t bytes = 0;
    for (std::size_t word = 0; word < layout.entries.size(); word += RecordEntry::words) {
        const std::uint32_t size = load<RecordEntry>(&layout.entries[word]).size;
        bytes += size < RecordEntry::first_fault ? size : 0;
    }
    return bytes;
}

}  // namespace

Parser::Parser(Job& job, const AddOptions& options, Exchange& exchange)
    : job_(job), options_(options), exchange_(exchange), records_(options.input, job.memory.input()) {}

ParcelSink Parser::parcel_sink(const SliceTarget& slice, Position split, std::uint32_t first_parcel) {
    return [this, slice, split, sent = std::vector(slice.ranges, first_parcel)](
               std::uint32_t range, std::uint32_t first_document, Bytes parcel) mutable {
        const ParcelLabel label{slice.begin, range, split, sent[range]++, first_document};
        job_.counters.parcel_bytes += parcel.size();
        const Activity before = job_.timeline.enter(Activity::exchange);
        exchange_.wait_for_room();
        exchange_.send(slice.inverter_of(range), encode(label, std::move(parcel)));
        job_.timeline.enter(before);
    };
}

void Parser::begin_split(const SliceTarget& slice, Position begin) {
    job_.timeline.enter(Activity::parse);
    if (!inverter_) inverter_ = std::make_unique<SplitInverter>(job_.manifest.settings, job_.memory.work());
    inverter_->begin_split(slice.ranges, parcel_sink(slice, begin, 0));
    done_ = {{slice, begin}};
    origin_ = {};
    is_byte_range_ = false;
}

void Parser::begin_unit(std::uint64_t unit, UnitKind kind) {
    is_byte_range_ = kind == UnitKind::file_start || kind == UnitKind::file_rest;
    if (kind != UnitKind::file_rest) {
        origin_ = {};
    } else if (unit == done_.bounds.begin.unit) {
        done_.continues_file = origin_.relative = true;
    }
}

void Parser::parse(Grain& grain, Position position) {
    exchange_.check();
    job_.timeline.enter(Activity::parse);
    done_.text_bytes += record_bytes_in(grain.layout);
    inverter_->begin_grain(position.unit - done_.bounds.slice.begin.unit + position.grain, origin_);
    const GrainExtent extent = records_.parse(grain, *this);
    if (is_byte_range_) origin_.before = origin_.before + Numbering{extent.records, extent.lines};
}

void Parser::document(const Document& document) {
    if (is_stopped()) return;
    try {
        inverter_->add(document.id, document.place.source, document.place.record, document);
    } catch (const MemoryTooSmall& error) {
        complain(document.place,
                 fmt::format("{}; {}", error.what(), job_.advise(job_.memory.work(), error.needed_bytes())), true);
    }
}

void Parser::skip(const Place& place, SkipReason reason, std::string_view cause) {
    if (is_stopped()) return;
    if (!reason.may_skip) return complain(place, printable(cause), true);
    if (reason.is_error && !options_.skip_bad_records) {
        return complain(place, printable(cause) + " (--on-error skip would list it and go on)", true);
    }
    const bool counts_errors = options_.max_errors != UINT64_MAX || options_.max_error_percent < 100;
    if (reason.is_error && place.record == 0 && counts_errors) {
        return complain(
            place, printable(cause) + "; nobody can tell how many records that loses, so it passes any --max-errors",
            true);
    }
    if (reason.is_error && inverter_->counts().bad_records++ == 0) complain(place, printable(cause), false);
    inverter_->skip({0, place.record, place.line, place.source, reason.name, cause});
}

void Parser::tally(std::string_view what, std::uint64_t count) {
    if (count > 0) inverter_->counts().tallies[std::string(what)] += count;
}

void Parser::complain(const Place& place, std::string cause, bool stops_job) {
    done_.complaint = {std::string(place.path), std::move(cause), origin_.before.locate({place.record, place.line}),
                       origin_.relative, stops_job};
}

void Parser::finish_split(const SplitBounds& bounds) {
    job_.timeline.enter(Activity::parse);
    done_.bounds = bounds;
    if (is_stopped()) {
        release_memory();
    } else {
        InvertedSplit split = inverter_->finish_split();
        done_.counts = std::move(split.counts);
        done_.flushes = split.flushes;
        done_.after = origin_.before;
        done_.after_is_relative = origin_.relative;
        done_.needs_numbering = split.deferred.flushes() > 0;
        const std::uint32_t sent = split.flushes - split.deferred.flushes();
        if (done_.needs_numbering) waiting_[bounds.begin] = {std::move(split.deferred), bounds.slice, sent};
        ++job_.counters.splits;
        job_.counters.flushes += std::max(sent - split.crowded_flushes, 1U);
        job_.counters.text_bytes += done_.text_bytes;
    }
    exchange_.send(0, encode(done_));
}

void Parser::take(const SplitNumbered& numbered) {
    job_.timeline.enter(Activity::parse);
    const Waiting waiting = std::move(waiting_.extract(numbered.split).mapped());
    waiting.ids.send(numbered.records_before, waiting.slice.ranges,
                     parcel_sink(waiting.slice, numbered.split, waiting.next_parcel));
}

void Parser::release_memory() {
    if (!inverter_) return;
    inverter_.reset();
    malloc_trim(0);
}

}  // namespace mpindex
