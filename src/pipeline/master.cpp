#include "pipeline/master.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "index/skipped_record.hpp"

namespace mpindex {
namespace {

/// Where two stretches meet, the end of one and the start of the other cancel out.
void toggle(std::set<Position>& edges, Position edge) {
    if (!edges.insert(edge).second) edges.erase(edge);
}

}  // namespace

Master::Master(std::span<const UnitSummary> units, Schedule schedule, const MasterOptions& options, Send send,
               OnSlice on_slice)
    : units_(units),
      schedule_(std::move(schedule)),
      options_(options),
      send_(std::move(send)),
      on_slice_(std::move(on_slice)) {
    std::erase_if(schedule_.parts, [](const Part& part) { return part.is_finished(); });
    bool has_pipe = false;
    std::uint64_t parsed_until = no_unit;
    for (const Part& part : schedule_.parts) {
        if (part.begin.unit != std::exchange(parsed_until, part.end_unit)) numbering_at_[part.begin.unit] = part.before;
        if (part.begin.grain > 0) open_cuts_.insert(part.begin);
        for (const UnitSummary& unit : units_.subspan(part.begin.unit, part.end_unit - part.begin.unit)) {
            bytes_left_ += unit.text_bytes;
            progress_.bytes_total += unit.disk_bytes;
            has_pipe |= unit.kind == UnitKind::pipe;
        }
    }
    if (has_pipe) progress_.bytes_total = 0;
    parts_left_ = schedule_.parts.size();
    for (int rank = 0; rank < options.ranks; ++rank) idle_.push_back(rank);
    advance();
}

bool Master::is_shared_stream(std::uint64_t unit) const {
    return units_[unit].kind == UnitKind::stream && units_[unit].text_bytes > options_.split_bytes / 2;
}

int Master::take_idle_rank() {
    const int rank = idle_.front();
    idle_.pop_front();
    return rank;
}

void Master::assign_stream(int rank, ReadStream order) {
    streams_.emplace_back(order.begin.unit, rank);
    toggle(stream_edges_, order.begin);
    send_(rank, std::move(order));
}

SliceTarget Master::choose_inverters(Position slice, std::uint32_t ranges) {
    // The range with the commonest terms is several times the mean, and the extra step moves it from rank to rank.
    const std::uint64_t turn = std::exchange(inverter_turn_, inverter_turn_ + ranges + 1);
    return {slice, ranges, static_cast<std::uint32_t>(turn), options_.inverters};
}

std::optional<Master::Lane> Master::take_lane() {
    auto chosen = lanes_.begin();
    if (is_stopping()) {
        // Only the count of the records before the bad one is still of use.
        chosen = std::ranges::min_element(lanes_, {}, &Lane::next);
        if (chosen == lanes_.end() || !complaint_->second.relative || complaint_->first < chosen->next)
            return std::nullopt;
    } else if (next_part_ < schedule_.parts.size() &&
               (lanes_.size() + 1) * max_ranges <= std::max(options_.inverters, max_ranges)) {
        // Among many ranks several slices are parsed in turn, or all would send to the few inverters of one.
        const Part& part = schedule_.parts[next_part_];
        return Lane{next_part_++, choose_inverters(part.begin, part.ranges), part.begin};
    } else if (next_part_ == schedule_.parts.size()) {
        // The last slices end together, so that their inverters share the parcels to the end.
        chosen = std::ranges::max_element(
            lanes_, {}, [&](const Lane& lane) { return schedule_.parts[lane.part].end_unit - lane.next.unit; });
    }
    if (chosen == lanes_.end()) return std::nullopt;
    const Lane lane = *chosen;
    lanes_.erase(chosen);
    return lane;
}

std::uint64_t Master::next_split_bytes() const {
    const std::uint64_t usual = options_.split_bytes;
    const std::uint64_t most = usual == default_split_bytes ? largest_split_bytes : usual;
    const auto ranks = static_cast<std::uint64_t>(options_.ranks);
    if (ranks == 1) return most;
    // Splits shrink near the end, so that the ranks finish together. Among many, tiny ones would widen the last merges.
    return std::clamp(bytes_left_ * 2 / (3 * ranks), usual / (ranks > max_ranges ? 4 : 16), most);
}

void Master::assign_from(Lane lane) {
    const Part& part = schedule_.parts[lane.part];
    const Position begin = lane.next;
    const bool is_stream = part.is_cut_stream || is_shared_stream(begin.unit);

    const std::uint64_t aim = next_split_bytes();
    SplitBounds bounds{lane.target, begin, {begin.unit, 0}};
    std::uint64_t bytes = 0;
    do {
        bytes += units_[bounds.end.unit].text_bytes;
        bounds.disk_bytes += units_[bounds.end.unit++].disk_bytes;
    } while (!is_stream && bounds.end.unit < part.end_unit && bytes + units_[bounds.end.unit].text_bytes / 2 < aim &&
             !is_shared_stream(bounds.end.unit));
    bytes_left_ -= bytes;
    lane.next = bounds.end;
    bounds.ends_slice = lane.next.unit == part.end_unit;

    if (is_stream) {
        ReadStream order{lane.target, begin, part.is_cut_stream ? schedule_.slice_bytes : 0, bounds.ends_slice, {}};
        if (units_[begin.unit].kind == UnitKind::pipe) {
            pipes_.push_back(std::move(order));
        } else {
            assign_stream(take_idle_rank(), std::move(order));
        }
    } else {
        unparsed_.insert(begin);
        send_(take_idle_rank(), ParseUnits{bounds, {}});
    }
    if (!bounds.ends_slice) lanes_.push_back(lane);
}

void Master::advance() {
    stop_if_certain();
    while (!idle_.empty()) {
        if (const auto first = pipes_.empty() || is_stopping() ? idle_.end() : std::ranges::find(idle_, 0);
            first != idle_.end()) {
            idle_.erase(first);
            assign_stream(0, std::move(pipes_.front()));
            pipes_.pop_front();
        } else if (const std::optional<Lane> lane = take_lane()) {
            assign_from(*lane);
        } else {
            if (streams_.empty() || is_stopping()) break;
            const auto [unit, reader] = streams_.front();
            streams_.pop_front();
            streams_.emplace_back(unit, reader);
            send_(reader, LendRank{unit, take_idle_rank()});
        }
    }
    if (parts_left_ == 0 && open_cuts_.empty() && !std::exchange(finished_, true)) {
        for (int rank = 0; rank < options_.ranks; ++rank) send_(rank, AllDone{});
    }
}

void Master::take(const Ready& ready) {
    if (ready.ended_stream != no_unit) {
        std::erase_if(streams_, [&](const auto& stream) { return stream.first == ready.ended_stream; });
    }
    idle_.push_back(ready.rank);
    advance();
}

void Master::take(int from, SplitDone split) {
    const Position begin = split.bounds.begin;
    if (unparsed_.erase(begin) == 0) {
        toggle(stream_edges_, begin);
        if (split.bounds.end.grain > 0) toggle(stream_edges_, split.bounds.end);
    }
    progress_.bytes_done += split.bounds.disk_bytes;
    progress_.text_bytes += split.text_bytes;
    progress_.documents += split.counts.documents;
    bad_records_ += split.counts.bad_records;

    if (!split.complaint.path.empty()) {
        const auto rank_of = [](const Position& where, const Complaint& what) {
            return std::pair(!what.stops_job, where);
        };
        if (!complaint_ || rank_of(begin, split.complaint) < rank_of(complaint_->first, complaint_->second)) {
            complaint_.emplace(begin, split.complaint);
        }
    }
    if (split.continues_file && !numbering_at_.contains(begin.unit)) {
        unnumbered_.emplace(begin.unit, ParsedSplit{from, std::move(split)});
    } else {
        number({from, std::move(split)});
    }
    advance();
}

void Master::number(ParsedSplit split) {
    for (;;) {
        SplitDone& done = split.done;
        const Position begin = done.bounds.begin;
        const Numbering before = done.continues_file ? numbering_at_.extract(begin.unit).mapped() : Numbering{};
        if (complaint_ && complaint_->first == begin && std::exchange(complaint_->second.relative, false)) {
            complaint_->second.place = before.locate(complaint_->second.place);
        }
        if (done.complaint.stops_job) return;
        if (done.needs_numbering) send_(split.parser, SplitNumbered{begin, before.records});
        if (done.after_is_relative) done.after = before + done.after;

        const std::uint64_t next = done.bounds.end.unit;
        const bool file_goes_on = next < units_.size() && units_[next].kind == UnitKind::file_rest;
        if (file_goes_on) numbering_at_[next] = done.after;
        place({std::move(done), before});
        if (!file_goes_on || !unnumbered_.contains(next)) return;
        split = std::move(unnumbered_.extract(next).mapped());
    }
}

void Master::place(NumberedSplit split) {
    const SliceTarget target = split.done.bounds.slice;
    const auto [found, is_new] = slices_.try_emplace(target.begin);
    OpenSlice& slice = found->second;
    FinishedSlice& result = slice.result;
    if (is_new) result.begin = result.end = target.begin;
    const Position begin = split.done.bounds.begin;
    slice.later_splits.emplace(begin, std::move(split));

    while (auto next = slice.later_splits.extract(result.end)) {
        const auto& [done, before] = next.mapped();
        slice.order.splits.push_back({result.end, static_cast<std::uint32_t>(result.info.counts.documents), before});
        slice.order.parcels += done.flushes;
        result.info.counts += done.counts;
        result.end = done.bounds.end;
        result.after = done.after;
        if (result.info.counts.documents > max_slice_documents) {
            throw Error(fmt::format("a slice would hold more than {} documents; give a smaller --slice-size",
                                    with_commas(max_slice_documents)));
        }
        if (!done.bounds.ends_slice) continue;
        ++merging_;
        slice.order.slice = target;
        slice.segments_left = target.ranges;
        result.info.segments.resize(target.ranges);
        for (std::uint32_t range = 0; range < std::min(target.ranges, target.inverters); ++range) {
            send_(target.inverter_of(range), slice.order);
        }
        slice.order = {};
    }
}

void Master::take(const SegmentDone& segment) {
    OpenSlice& slice = slices_.at(segment.slice);
    slice.result.info.segments.at(segment.range) = segment.info;
    if (--slice.segments_left > 0) return;
    FinishedSlice result = std::move(slices_.extract(segment.slice).mapped().result);
    --merging_;
    // A stream's last slice may finish first, so its part is done only when each cut has been reached from both sides.
    for (const Position cut : {result.begin, result.end}) {
        if (cut.grain > 0) toggle(open_cuts_, cut);
    }
    if (result.end.grain == 0) --parts_left_;
    on_slice_(std::move(result));
    advance();
}

std::string Master::first_complaint() const {
    if (!complaint_) return {};
    const Complaint& complaint = complaint_->second;
    const bool has_place = complaint.place != Numbering{} && !complaint.relative;
    return fmt::format("{}{}: {}", printable(complaint.path),
                       has_place ? ", " + place_text(complaint.place.records, complaint.place.lines) : "",
                       complaint.cause);
}

void Master::stop_if_certain() const {
    if (!complaint_ || (!is_stopping() && bad_records_ <= options_.max_errors)) return;
    // Earlier splits may hold an earlier bad record, and slices that are merging are worth keeping. Another stream may
    // take hours, and a silent pipe holds up its reader's merges, so neither is waited for.
    const auto& [split, complaint] = *complaint_;
    const auto edge = stream_edges_.lower_bound({split.unit, 0});
    const bool is_first =
        (unparsed_.empty() || split < *unparsed_.begin()) && (edge == stream_edges_.end() || split < *edge);
    const bool reads_pipe =
        std::ranges::any_of(streams_, [&](const auto& stream) { return units_[stream.first].kind == UnitKind::pipe; });
    if (!is_first || complaint.relative || (is_stopping() && merging_ > 0 && !reads_pipe)) return;
    if (is_stopping()) throw Error(first_complaint());
    throw Error(too_many_errors(with_commas(options_.max_errors), first_complaint()));
}

std::string too_many_errors(std::string_view limit, std::string_view first) {
    return fmt::format("more records are bad than --max-errors {} allows{}{}", limit,
                       first.empty() ? "" : "; the first is ", first);
}

}  // namespace mpindex
