#include "pipeline/worker.hpp"

#include <fmt/core.h>

#include "comm/call.hpp"
#include "pipeline/record_feed.hpp"

namespace mpindex {

Worker::Worker(Job& job, const AddOptions& options, std::uint64_t split_bytes, Exchange& exchange, Mailbox& mail,
               Background& disk)
    : job_(job),
      records_(options.records),
      split_bytes_(split_bytes),
      exchange_(exchange),
      mail_(mail),
      disk_(disk),
      parser_(job, options, exchange),
      grains_(1) {}

void Worker::run() try {
    for (bool all_done = false; !all_done;) {
        do_chores();
        std::optional<ParseUnits> units;
        std::optional<ReadStream> stream;
        std::optional<Position> forwarded;
        job_.timeline.enter(disk_.is_busy() ? Activity::write : Activity::wait);
        exchange_.wait_until([&] {
            units = std::exchange(mail_.units, {});
            stream = std::exchange(mail_.stream, {});
            if (!mail_.grains.empty()) forwarded = mail_.grains.begin()->second.label.bounds.begin;
            all_done = mail_.all_done;
            return units || stream || forwarded || all_done || !mail_.numbered.empty() || !mail_.merges.empty();
        });
        if (units) parse_units(*units);
        if (stream) read_stream(std::move(*stream));
        if (forwarded) parse_forwarded(*forwarded);
    }
} catch (const MemoryTooSmall& error) {
    throw Error(fmt::format("{}; {}", error.what(), job_.advise(job_.memory.input(), error.needed_bytes())));
}

/// What other ranks, or the resume of a killed job, may depend on comes before asking for more to parse. A split that
/// is already here goes first, since its whole slice would wait for the merges.
void Worker::do_chores() {
    for (;;) {
        std::optional<SplitNumbered> numbered;
        std::optional<MergeTask> merge;
        exchange_.update([&] {
            numbered = take_first(mail_.numbered);
            if (!numbered && !mail_.units && mail_.grains.empty()) merge = take_first(mail_.merges);
        });
        if (numbered) {
            parser_.take(*numbered);
        } else if (merge) {
            if (!job_.memory.has_room_to_merge()) parser_.release_memory();
            write_segment(std::move(*merge), job_, exchange_, disk_);
        } else {
            break;
        }
    }
    if (const std::optional<Ready> ready = std::exchange(unsent_ready_, {})) exchange_.send(0, encode(*ready));
}

void Worker::ask_for_more(std::uint64_t ended_stream) {
    const Ready ready{job_.ranks.rank(), ended_stream};
    bool has_merges = false;
    exchange_.update([&] { has_merges = !mail_.merges.empty(); });
    if (has_merges) {
        unsent_ready_ = ready;
    } else {
        exchange_.send(0, encode(ready));
    }
}

void Worker::finish_split(const SplitBounds& bounds, bool wants_more, std::uint64_t ended_stream) {
    has_stopped_job_ = parser_.is_stopped();
    // Asking before the flush hides the time that the answer takes.
    if (wants_more && !has_stopped_job_) ask_for_more(ended_stream);
    parser_.finish_split(bounds);
}

void Worker::parse_units(const ParseUnits& order) {
    parser_.begin_split(order.bounds.slice, order.bounds.begin);
    Position position = order.bounds.begin;
    for (const Unit& unit : order.units) {
        if (parser_.is_stopped()) break;
        job_.timeline.enter(Activity::read);
        parser_.begin_unit(position.unit, unit.kind);
        GrainReader reader(unit, job_.memory.input());
        for (; !parser_.is_stopped() && reader.next(grains_[0]); ++position.grain) {
            parser_.parse(grains_[0], position);
            job_.timeline.enter(Activity::read);
        }
        position = {position.unit + 1, 0};
    }
    finish_split(order.bounds, true);
}

void Worker::parse_forwarded(Position begin) {
    for (Position position = begin;; ++position.grain) {
        job_.timeline.enter(Activity::wait);
        Mailbox::GrainMail mail;
        exchange_.wait_until([&] {
            auto found = mail_.grains.extract(position);
            if (found) mail = std::move(found.mapped());
            return !found.empty();
        });
        if (position == begin) parser_.begin_split(mail.label.bounds.slice, begin);
        Grain grain{std::move(mail.label.layout), std::move(mail.bytes)};
        parser_.parse(grain, position);
        if (mail.label.is_last) return finish_split(mail.label.bounds, true);
    }
}

void Worker::end_stream(std::uint64_t unit) {
    std::deque<LendRank> helpers;
    exchange_.update([&] {
        mail_.ended_streams.insert(unit);
        helpers.swap(mail_.helpers);
    });
    for (const LendRank& lent : helpers) exchange_.send(0, encode(Ready{lent.helper, unit}));
}

bool Worker::serve_helper(StreamSplitter& stream, std::uint64_t unit) {
    std::optional<LendRank> lent;
    exchange_.update([&] { lent = take_first(mail_.helpers); });
    if (!lent) return false;
    for (bool is_last = false; !is_last;) {
        job_.timeline.enter(Activity::read);
        Grain grain;
        ForwardedGrain label = stream.next(grain);
        label.layout = std::move(grain.layout);
        is_last = label.is_last;
        job_.timeline.enter(Activity::exchange);
        exchange_.wait_for_room();
        exchange_.send(lent->helper, encode(label, std::move(grain.bytes)));
    }
    if (stream.is_ended()) end_stream(unit);
    return true;
}

void Worker::parse_own_split(StreamSplitter& stream, std::uint64_t unit) {
    // With its own split in hand, the reader can go on reading for helpers between two grains.
    const bool reads_ahead = job_.ranks.size() > 1;
    std::vector<ForwardedGrain> labels;
    const auto read = [&](std::size_t slot) {
        job_.timeline.enter(Activity::read);
        if (slot == grains_.size()) grains_.emplace_back();
        labels.push_back(stream.next(grains_[slot]));
        if (stream.is_ended()) end_stream(unit);
    };
    do {
        read(labels.size());
    } while (reads_ahead && !labels.back().is_last);

    parser_.begin_split(labels[0].bounds.slice, labels[0].bounds.begin);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        for (int served = 1; served < job_.ranks.size() && !stream.is_ended() && serve_helper(stream, unit);) ++served;
        parser_.parse(grains_[reads_ahead ? i : 0], labels[i].position);
        if (!labels.back().is_last) read(0);
    }
    finish_split(labels.back().bounds, stream.is_ended(), unit);
}

void Worker::read_stream(ReadStream order) {
    const std::uint64_t unit = order.begin.unit;
    job_.timeline.enter(Activity::read);
    const std::uint64_t split_bytes =
        job_.ranks.size() > 1 ? std::min(split_bytes_, job_.memory.grains()) : split_bytes_;
    const PipeWatch watch([&] { exchange_.check(); });
    std::optional<RecordFeed> feed;
    if (order.unit.dialect.is_from_memory) {
        feed.emplace(records_, relay_of(job_.ranks));
        order.unit.records = [&](RecordWriter& writer) {
            exchange_.check();
            return feed->next(writer);
        };
    }
    StreamSplitter stream(order, job_.memory.input(), split_bytes, watch.check);
    while (!stream.is_ended() && !has_stopped_job_) {
        do_chores();
        if (!serve_helper(stream, unit)) {
            parse_own_split(stream, unit);
        } else if (stream.is_ended()) {
            ask_for_more(unit);
        }
    }
}

}  // namespace mpindex
