#include "pipeline/master.hpp"

#include "support/random.hpp"

using namespace mpindex;

namespace {

/// Plays all the ranks against a real Master, delivering one message at a time, picked at random.
class Cluster {
public:
    Cluster(test::Random& random, int ranks) : random_(random) {
        for (int file = 0; file < 1500; ++file) {
            if (random.one_in(50)) {
                add_unit(random.one_in(8) ? UnitKind::pipe : UnitKind::stream, 1 + random.below(300));
            } else if (random.one_in(2)) {
                add_unit(UnitKind::files, 1);
            } else {
                add_unit(UnitKind::file_start, 1);
                for (auto rest = random.below(40); rest > 0; --rest) add_unit(UnitKind::file_rest, 1);
            }
        }
        const auto inverters = static_cast<std::uint32_t>(1 + random.below(static_cast<std::uint64_t>(ranks)));
        const auto send = [this](int rank, Message message) { post([=, this] { receive(rank, message); }); };
        master_.emplace(units_, plan_slices(units_, slice_grains, 8), MasterOptions{ranks, inverters, 8}, send,
                        [this](const FinishedSlice& slice) { slices_[slice.begin] = slice; });
    }

    void run() {
        while (!in_flight_.empty()) {
            std::swap(in_flight_[random_.below(in_flight_.size())], in_flight_.back());
            const std::function<void()> deliver = std::move(in_flight_.back());
            in_flight_.pop_back();
            deliver();
        }
    }

    /// Walks the input in order, and compares with what the ranks were told.
    void check(int ranks) const {
        CHECK(ranks_done_ == ranks);
        CHECK(slices_at_end_ == slices_.size());
        auto slice = slices_.begin();
        std::uint64_t documents = 0;
        std::uint64_t records = 0;
        std::size_t wrong = 0;
        for (Position at; at.unit < units_.size();) {
            if (units_[at.unit].kind != UnitKind::file_rest) records = 0;
            if (const auto split = places_.find(at); split != places_.end()) {
                wrong += split->second.base != documents;
                wrong += units_[at.unit].kind == UnitKind::file_rest && numbered_.at(at) != records;
            }
            wrong += !parsed_.contains(at) || parsed_.at(at) != 1;
            documents += documents_in(at);
            records += documents_in(at);
            at = after(at);
            if (at != slice->second.end) continue;
            wrong += slice++->second.info.counts.documents != std::exchange(documents, 0);
        }
        CHECK(wrong == 0);
        CHECK(slice == slices_.end());
        CHECK(places_.size() == splits_);
        CHECK(slices_.size() > 50);
    }

private:
    static constexpr std::uint64_t slice_grains = 100;

    struct Stream {
        int reader = 0;
        ReadStream order;
        SplitBounds next;
    };

    // A grain counts as one byte.
    void add_unit(UnitKind kind, std::uint64_t grains) { units_.push_back({kind, grains, grains}); }
    static std::uint64_t documents_in(Position grain) { return (grain.unit * 7 + grain.grain * 3) % 11; }
    [[nodiscard]] Position after(Position grain) const {
        return grain.grain + 1 < units_[grain.unit].text_bytes ? Position{grain.unit, grain.grain + 1}
                                                               : Position{grain.unit + 1, 0};
    }

    void post(std::function<void()> delivery) { in_flight_.push_back(std::move(delivery)); }
    void post_ready(int rank, std::uint64_t ended = no_unit) {
        post([=, this] { master_->take(Ready{rank, ended}); });
    }

    void parse(int rank, const SplitBounds& bounds) {
        SplitDone done{bounds};
        done.needs_numbering = done.after_is_relative = done.continues_file =
            units_[bounds.begin.unit].kind == UnitKind::file_rest;
        for (Position at = bounds.begin; at != bounds.end; at = after(at)) {
            ++parsed_[at];
            if (units_[at.unit].kind != UnitKind::file_rest) {
                done.after = {};
                done.after_is_relative = false;
            }
            done.after.records += documents_in(at);
            done.counts.documents += documents_in(at);
        }
        ++splits_;
        post([=, this] { master_->take(rank, done); });
    }

    /// Gives the stream's next split to `rank`.
    void read(std::uint64_t unit, int rank) {
        Stream& stream = streams_.at(unit);
        SplitBounds bounds = stream.next;
        bounds.end = bounds.begin;
        bool fills_slice = false;
        for (auto left = 1 + random_.below(8); left > 0 && bounds.end.unit == unit && !fills_slice; --left) {
            bounds.end = after(bounds.end);
            fills_slice = stream.order.slice_bytes > 0 && bounds.end.grain % slice_grains == 0;
        }
        bounds.ends_slice = bounds.end.unit == unit ? fills_slice : stream.order.ends_slice;
        stream.next = {fills_slice ? bounds.slice.followed_at(bounds.end) : bounds.slice, bounds.end};
        parse(rank, bounds);
    }

    void read_own(std::uint64_t unit) {
        const Stream& stream = streams_.at(unit);
        if (stream.next.begin.unit != unit) return post_ready(stream.reader, unit);
        read(unit, stream.reader);
        post([=, this] { read_own(unit); });
    }

    void lend(const LendRank& lent) {
        if (!streams_.contains(lent.stream)) return post([=, this] { lend(lent); });
        if (streams_.at(lent.stream).next.begin.unit != lent.stream) return post_ready(lent.helper, lent.stream);
        read(lent.stream, lent.helper);
        post_ready(lent.helper);
    }

    void merge(int rank, const SliceClosed& closed) {
        for (const SplitPlace& split : closed.splits) places_[split.begin] = split;
        for (std::uint32_t range = 0; range < closed.slice.ranges; ++range) {
            const SegmentDone done{closed.slice.begin, range};
            if (closed.slice.inverter_of(range) == rank) post([=, this] { master_->take(done); });
        }
    }

    void receive(int rank, const Message& message) {
        if (const auto* split = std::get_if<ParseUnits>(&message)) {
            parse(rank, split->bounds);
            post_ready(rank);
        } else if (const auto* order = std::get_if<ReadStream>(&message)) {
            CHECK((rank == 0 || units_[order->begin.unit].kind != UnitKind::pipe));
            streams_[order->begin.unit] = {rank, *order, {order->slice, order->begin}};
            read_own(order->begin.unit);
        } else if (const auto* lent = std::get_if<LendRank>(&message)) {
            lend(*lent);
        } else if (const auto* numbered = std::get_if<SplitNumbered>(&message)) {
            numbered_[numbered->split] = numbered->records_before;
        } else if (const auto* closed = std::get_if<SliceClosed>(&message)) {
            merge(rank, *closed);
        } else {
            ++ranks_done_;
            slices_at_end_ = std::min(slices_at_end_, slices_.size());
        }
    }

    test::Random& random_;
    std::vector<UnitSummary> units_;
    std::vector<std::function<void()>> in_flight_;
    std::map<std::uint64_t, Stream> streams_;
    std::map<Position, int> parsed_;
    std::map<Position, SplitPlace> places_;
    std::map<Position, std::uint64_t> numbered_;
    std::map<Position, FinishedSlice> slices_;
    std::size_t splits_ = 0;
    std::size_t slices_at_end_ = SIZE_MAX;
    int ranks_done_ = 0;
    std::optional<Master> master_;
};

}  // namespace

TEST_CASE("a bad record far into a file is placed, though its slice was begun before the ones ahead of it",
          "[master]") {
    std::vector<UnitSummary> units(100000, {UnitKind::file_rest, 1, 1});
    units[0].kind = UnitKind::file_start;
    std::deque<std::pair<int, SplitBounds>> splits;
    const auto send = [&](int rank, const Message& message) {
        if (const auto* split = std::get_if<ParseUnits>(&message)) splits.emplace_back(rank, split->bounds);
        if (const auto* closed = std::get_if<SliceClosed>(&message))
            splits.emplace_back(-1, SplitBounds{closed->slice});
    };
    Master master(units, plan_slices(units, 10000, 1), {1024, 1024, 4}, send, [](const FinishedSlice&) {});
    const auto run = [&] {
        for (; !splits.empty(); splits.pop_front()) {
            const auto [rank, bounds] = splits.front();
            if (rank < 0) {
                master.take(SegmentDone{bounds.slice.begin});
                continue;
            }
            SplitDone done{bounds};
            done.continues_file = done.after_is_relative = bounds.begin.unit > 0;
            done.after = {0, 10 * (bounds.end.unit - bounds.begin.unit)};
            if (bounds.begin.unit == 30000) done.complaint = {"big.tsv", "bad", {0, 7}, true, true};
            master.take(rank, done);
            if (!done.complaint.stops_job) master.take(Ready{rank});
        }
    };
    CHECK_THROWS_WITH(run(), "big.tsv, line 300007: bad");
}

TEST_CASE("with messages in any order, every grain is parsed once, every number is right, and the job ends",
          "[master]") {
    test::Random random(GENERATE(range(0U, 3U)));
    const int ranks = GENERATE(1, 3, 1024);
    Cluster cluster(random, ranks);
    cluster.run();
    cluster.check(ranks);
}

TEST_CASE("among many ranks the master inverts nothing, and no rank gets the same range twice", "[master]") {
    const std::vector<UnitSummary> units(200, {UnitKind::files, 1, 1});
    std::set<int> first_ranges;
    const Master master(units, plan_slices(units, 1, 128), {1024, 1024},
                        [&](int, const Message& message) {
                            const SliceTarget slice = std::get<ParseUnits>(message).bounds.slice;
                            first_ranges.insert(slice.inverter_of(0));
                            std::set<int> inverters;
                            for (std::uint32_t range = 0; range < 128; ++range)
                                inverters.insert(slice.inverter_of(range));
                            CHECK(inverters.size() == 128);
                            CHECK(*inverters.begin() > 0);
                            CHECK(*inverters.rbegin() < 1024);
                        },
                        {});
    CHECK(first_ranges.size() == units.size());
}

TEST_CASE("among many ranks the last slices are handed out so that they end together", "[master]") {
    const std::vector<UnitSummary> units(12, {UnitKind::files, 1 << 30, 1 << 30});
    std::vector<std::uint64_t> order;
    const Master master(
        units, plan_slices(units, std::uint64_t{9} << 30, 128), {1024, 1024},
        [&](int, const Message& message) { order.push_back(std::get<ParseUnits>(message).bounds.begin.unit); }, {});
    CHECK(order == std::vector<std::uint64_t>{0, 9, 1, 2, 3, 4, 5, 6, 10, 7, 11, 8});
}
