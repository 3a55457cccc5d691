#pragma once

// What ranks tell each other. docs/architecture.md shows the order.

#include <compare>
#include <variant>

#include "base/serializable.hpp"
#include "index/manifest.hpp"
#include "input/grain.hpp"
#include "invert/parcel.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(SegmentInfo, bytes, checksum, terms)

/// The start of a grain of the input. Splits and slices are known by where they begin.
struct Position {
    std::uint64_t unit = 0;
    std::uint64_t grain = 0;

    auto operator<=>(const Position&) const = default;
};

/// The slice that a split belongs to, and who inverts its ranges.
struct SliceTarget {
    Position begin;
    std::uint32_t ranges = 0;
    std::uint32_t first_inverter = 0;
    std::uint32_t inverters = 1;

    [[nodiscard]] int inverter_of(std::uint32_t range) const {
        // Among many ranks, parcels for a range would swamp the thread on which the master answers.
        const std::uint32_t spared = inverters >= 4 * ranges ? 1 : 0;
        return static_cast<int>(spared + (first_inverter + range) % (inverters - spared));
    }

    /// The slice of the same size that follows it at `next`.
    [[nodiscard]] SliceTarget followed_at(Position next) const {
        return {next, ranges, (first_inverter + ranges) % inverters, inverters};
    }
};

/// A split, as it is known before it is parsed.
struct SplitBounds {
    SliceTarget slice;
    Position begin;
    Position end;
    bool ends_slice = false;
    std::uint64_t disk_bytes = 0;
};

/// A bad record, or one that stops the job for another cause.
struct Complaint {
    std::string path;  ///< empty if there is no complaint
    std::string cause;
    Numbering place;
    bool relative = false;  ///< whether `place` counts from the start of the split
    bool stops_job = false;
};

inline constexpr std::uint64_t no_unit = UINT64_MAX;

// To the master.

/// `rank` wants a split. A stream's reader sends it for a helper that came too late.
struct Ready {
    int rank = 0;
    std::uint64_t ended_stream = no_unit;
};

struct SplitDone {
    SplitBounds bounds;
    Counts counts;
    std::uint64_t text_bytes = 0;
    std::uint32_t flushes = 0;
    bool continues_file = false;  ///< its first unit is not the start of a file
    bool needs_numbering = false;
    Numbering after;  ///< what its last file holds up to its end
    bool after_is_relative = false;
    Complaint complaint;  ///< the first
};

struct SegmentDone {
    Position slice;
    std::uint32_t range = 0;
    SegmentInfo info;
};

// From the master.

struct ParseUnits {
    SplitBounds bounds;
    std::vector<Unit> units;
};

struct ReadStream {
    SliceTarget slice;
    Position begin;
    std::uint64_t slice_bytes = 0;  ///< after how many decoded bytes the reader starts a new slice; 0 for never
    bool ends_slice = false;
    Unit unit;
};

/// Tells the reader of a stream that `helper` has nothing to parse.
struct LendRank {
    std::uint64_t stream = 0;
    int helper = 0;
};

/// How many records of its first file stand before a split.
struct SplitNumbered {
    Position split;
    std::uint64_t records_before = 0;
};

struct SplitPlace {
    Position begin;
    std::uint32_t base = 0;
    Numbering before;
};

struct SliceClosed {
    SliceTarget slice;
    std::vector<SplitPlace> splits;
    std::uint64_t parcels = 0;  ///< for each range
};

struct AllDone {};

// Between other ranks. These two have a body.

struct ForwardedGrain {
    SplitBounds bounds;  ///< whole only with the split's last grain; before that, `end` is not set
    Position position;
    bool is_last = false;
    GrainLayout layout;
};

struct ParcelLabel {
    Position slice;
    std::uint32_t range = 0;
    Position split;
    std::uint32_t sequence = 0;
    std::uint32_t first_document = 0;
};

using Message = std::variant<Ready, SplitDone, SegmentDone, ParseUnits, ReadStream, LendRank, SplitNumbered,
                             SliceClosed, AllDone, ForwardedGrain, ParcelLabel>;

/// Appends the message to its body, which is thus never copied.
[[nodiscard]] Bytes encode(const Message& message, Bytes body = {});

/// Leaves the body in `bytes`.
[[nodiscard]] Message decode(Bytes& bytes);

}  // namespace mpindex
