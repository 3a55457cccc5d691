#pragma once

#include <deque>
#include <optional>
#include <set>

#include "mpindex/progress.hpp"
#include "pipeline/schedule.hpp"

namespace mpindex {

struct FinishedSlice {
    Position begin;
    Position end;
    Numbering after;  ///< what its last file holds up to its end
    SliceInfo info;
};

struct MasterOptions {
    int ranks = 1;
    std::uint32_t inverters = 1;
    std::uint64_t split_bytes = default_split_bytes;
    std::uint64_t max_errors = UINT64_MAX;
};

/// Hands out splits, numbers their documents and closes slices. A plain state machine: it does no I/O, and takes
/// messages in any order.
class Master {
public:
    /// Splits and streams come without their units, which the sender attaches.
    using Send = std::function<void(int rank, Message message)>;
    using OnSlice = std::function<void(FinishedSlice)>;

    /// Every rank starts out wanting a split. `units` must outlive the master.
    Master(std::span<const UnitSummary> units, Schedule schedule, const MasterOptions& options, Send send,
           OnSlice on_slice);

    /// These throw Error once it is certain which record stops the job.
    void take(const Ready& ready);
    void take(int from, SplitDone split);
    void take(const SegmentDone& segment);

    /// Without the time.
    [[nodiscard]] const Progress& progress() const { return progress_; }

    /// The first bad record seen so far, with its place; empty if there is none.
    [[nodiscard]] std::string first_complaint() const;

private:
    /// A part that is being handed out.
    struct Lane {
        std::size_t part = 0;
        SliceTarget target;
        Position next;
    };
    struct ParsedSplit {
        int parser = 0;
        SplitDone done;
    };
    struct NumberedSplit {
        SplitDone done;
        Numbering before;
    };
    struct OpenSlice {
        SliceClosed order;
        FinishedSlice result;  // its end is as far as its splits are known without a hole
        std::map<Position, NumberedSplit> later_splits;
        std::uint32_t segments_left = 0;
    };

    void advance();
    [[nodiscard]] std::optional<Lane> take_lane();
    [[nodiscard]] std::uint64_t next_split_bytes() const;
    void assign_from(Lane lane);
    [[nodiscard]] bool is_stopping() const { return complaint_ && complaint_->second.stops_job; }
    [[nodiscard]] SliceTarget choose_inverters(Position slice, std::uint32_t ranges);
    [[nodiscard]] bool is_shared_stream(std::uint64_t unit) const;
    void assign_stream(int rank, ReadStream order);
    [[nodiscard]] int take_idle_rank();
    void number(ParsedSplit split);
    void place(NumberedSplit split);
    void stop_if_certain() const;

    std::span<const UnitSummary> units_;
    Schedule schedule_;
    MasterOptions options_;
    Send send_;
    OnSlice on_slice_;
    Progress progress_;

    std::size_t next_part_ = 0;
    std::deque<Lane> lanes_;
    std::uint64_t inverter_turn_ = 0;
    std::uint64_t bytes_left_ = 0;
    std::deque<int> idle_;
    std::deque<ReadStream> pipes_;                       // wait for rank 0, the only one that can read them
    std::deque<std::pair<std::uint64_t, int>> streams_;  // being read, with their readers
    std::set<Position> unparsed_;                        // splits of whole units that are handed out
    std::set<Position> stream_edges_;  // between the parts of streams that are parsed and those that are not

    std::map<std::uint64_t, Numbering> numbering_at_;  // for units that continue a file
    std::map<std::uint64_t, ParsedSplit> unnumbered_;
    std::map<Position, OpenSlice> slices_;
    std::size_t merging_ = 0;
    std::size_t parts_left_ = 0;
    std::set<Position> open_cuts_;  // in streams, with a finished slice on one side only
    bool finished_ = false;

    std::uint64_t bad_records_ = 0;
    std::optional<std::pair<Position, Complaint>> complaint_;
};

[[nodiscard]] std::string too_many_errors(std::string_view limit, std::string_view first);

}  // namespace mpindex
