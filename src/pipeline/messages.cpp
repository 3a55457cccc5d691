#include "pipeline/messages.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

namespace mpindex {

// A structured binding must name every member, so one that is added to a message cannot be forgotten here.
#define MPINDEX_SERIALIZE(Type, ...)                                              \
    template <class Archive>                                                      \
    void serialize(Archive& archive, struct Type& value, unsigned /*version*/) {  \
        auto& [__VA_ARGS__] = value;                                              \
        [&archive](auto&... members) { (archive & ... & members); }(__VA_ARGS__); \
    }

MPINDEX_SERIALIZE(Position, unit, grain)
MPINDEX_SERIALIZE(Numbering, records, lines)
MPINDEX_SERIALIZE(SegmentInfo, bytes, checksum, terms)
MPINDEX_SERIALIZE(SliceTarget, begin, ranges, first_inverter, inverters)
MPINDEX_SERIALIZE(SplitBounds, slice, begin, end, ends_slice, disk_bytes)
MPINDEX_SERIALIZE(Complaint, path, cause, place, relative, stops_job)
MPINDEX_SERIALIZE(Ready, rank, ended_stream)
MPINDEX_SERIALIZE(SplitDone, bounds, counts, text_bytes, flushes, continues_file, needs_numbering, after,
                  after_is_relative, complaint)
MPINDEX_SERIALIZE(SegmentDone, slice, range, info)
MPINDEX_SERIALIZE(ParseUnits, bounds, units)
MPINDEX_SERIALIZE(ReadStream, slice, begin, slice_bytes, ends_slice, unit)
MPINDEX_SERIALIZE(LendRank, stream, helper)
MPINDEX_SERIALIZE(SplitNumbered, split, records_before)
MPINDEX_SERIALIZE(SplitPlace, begin, base, before)
MPINDEX_SERIALIZE(SliceClosed, slice, splits, parcels)
MPINDEX_SERIALIZE(ForwardedGrain, bounds, position, is_last, layout)
MPINDEX_SERIALIZE(ParcelLabel, slice, range, split, sequence, first_document)
MPINDEX_SERIALIZE(JobSetup, staging, manifest, ranks_by_host)
MPINDEX_SERIALIZE(DuplicatesFound, count, losers, bitmaps, first_repeat)
MPINDEX_SERIALIZE(SegmentRewritten, info, counts)
MPINDEX_SERIALIZE(RankLog, host, memory, peak_memory, cpu_seconds, text_bytes, parcel_bytes, bytes_sent, bytes_received,
                  bytes_spilled, splits, flushes, segments, step_seconds, timeline)
MPINDEX_SERIALIZE(JobSummary, unchanged, seconds, documents_added, documents_without_terms, skipped, tallies,
                  documents_deleted, text_bytes, slices_kept, documents, slices, bytes, mapping)
#undef MPINDEX_SERIALIZE

template <class Archive>
void serialize(Archive& /*archive*/, AllDone& /*value*/, unsigned /*version*/) {}

namespace {

constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

struct MessageTrailer {
    std::uint32_t kind;
    std::uint32_t bytes;
};

template <std::size_t Kind = 0>
Message empty_message(std::size_t kind) {
    if constexpr (Kind + 1 < std::variant_size_v<Message>) {
        if (kind != Kind) return empty_message<Kind + 1>(kind);
    }
    return Message(std::in_place_index<Kind>);
}

}  // namespace

Bytes encode(const Message& message, Bytes body) {
    std::stringbuf text;
    boost::archive::binary_oarchive archive(text, archive_flags);
    std::visit([&](const auto& value) { archive << value; }, message);
    const std::string_view label = text.view();
    body.reserve(body.size() + label.size() + sizeof(MessageTrailer));
    body.append(label);
    body.append(bytes_of(
        MessageTrailer{static_cast<std::uint32_t>(message.index()), static_cast<std::uint32_t>(label.size())}));
    return body;
}

Message decode(Bytes& bytes) {
    const auto trailer = load<MessageTrailer>(bytes.end() - sizeof(MessageTrailer));
    bytes.resize(bytes.size() - sizeof trailer - trailer.bytes);
    std::stringbuf text(std::string(bytes.end(), trailer.bytes), std::ios::in);
    boost::archive::binary_iarchive archive(text, archive_flags);
    Message message = empty_message(trailer.kind);
    std::visit([&](auto& value) { archive >> value; }, message);
    return message;
}

}  // namespace mpindex
