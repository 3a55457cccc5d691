#include "pipeline/messages.hpp"

#include "base/wire.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(Position, unit, grain)
MPINDEX_SERIALIZE(Numbering, records, lines)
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

template <class Archive>
void serialize(Archive& /*archive*/, AllDone& /*value*/, unsigned /*version*/) {}

namespace {

struct MessageTrailer {
    std::uint32_t kind;
    std::uint32_t bytes;
};

template <std::size_t Kind = 0>
Message message_from(std::size_t kind, std::string label) {
    if constexpr (Kind + 1 < std::variant_size_v<Message>) {
        if (kind != Kind) return message_from<Kind + 1>(kind, std::move(label));
    }
    return from_wire<std::variant_alternative_t<Kind, Message>>(std::move(label));
}

}  // namespace

Bytes encode(const Message& message, Bytes body) {
    const std::string label = std::visit([](const auto& value) { return to_wire(value); }, message);
    body.reserve(body.size() + label.size() + sizeof(MessageTrailer));
    body.append(label);
    body.append(bytes_of(
        MessageTrailer{static_cast<std::uint32_t>(message.index()), static_cast<std::uint32_t>(label.size())}));
    return body;
}

Message decode(Bytes& bytes) {
    const auto trailer = load<MessageTrailer>(bytes.end() - sizeof(MessageTrailer));
    bytes.resize(bytes.size() - sizeof trailer - trailer.bytes);
    return message_from(trailer.kind, std::string(bytes.end(), trailer.bytes));
}

}  // namespace mpindex
