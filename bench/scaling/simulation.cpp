#include "scaling/simulation.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "base/overlap.hpp"
#include "input/files/file_names.hpp"
#include "pipeline/master.hpp"

namespace mpindex::bench {
namespace {

/// Serves one request after another.
struct Server {
    double free_at = 0;

    /// Returns when the request is done.
    double take(double now, double seconds) { return free_at = std::max(now, free_at) + seconds; }
};

double packed_size(Packing packing, const Costs& costs) {
    return packing == Packing::plain ? 1 : packing == Packing::zstd ? costs.zstd_size : costs.gzip_size;
}

class Simulation {
public:
    Simulation(const Workload& workload, int ranks, const Costs& costs)
        : units_(workload.units),
          costs_(costs),
          spills_(workload.spills),
          packed_size_(packed_size(workload.packing, costs)),
          unpacking_(workload.packing == Packing::zstd ? costs.zstd : costs.gzip),
          ranks_(ranks),
          hosts_(host_of(ranks - 1) + 1) {}

    Prediction run() {
        plan();
        const MasterOptions options{static_cast<int>(ranks_.size()), static_cast<std::uint32_t>(ranks_.size())};
        master_.emplace(
            units_, plan_slices(units_, 0, 0), options, [this](int rank, Message message) { order(rank, message); },
            [this](const FinishedSlice& slice) { publish(slice); });
        while (!events_.empty()) {
            auto event = events_.extract(events_.begin());
            now_ = event.key();
            event.mapped()();
        }
        if (ranks_done_ != ranks_.size()) throw Error("the simulated job did not end");
        result_.pipeline = std::max(now_, ranks_[0].disk.free_at) + barrier();
        if (ranks_.size() > 1) result_.messages += costs_.polling * result_.pipeline * rank_count();
        find_duplicates();
        commit();
        return result_;
    }

private:
    using Action = std::function<void()>;

    static constexpr std::uint64_t split_grains = default_split_bytes / default_grain_bytes;

    struct Stream {
        ReadStream order;  // its `begin` moves on
        double bytes_left = 0;
        std::deque<int> helpers;
    };
    struct Rank {
        std::deque<Action> merges;
        Action split;
        std::optional<Stream> stream;
        std::optional<Ready> unsent_ready;
        double parcel_bytes = 0;  // in memory
        bool is_working = false;
        double stolen = 0;  // by the message thread, and not yet made up by the worker
        Server messages;
        Server disk;
        std::deque<std::pair<double, double>> leaving;  // when each split's parcels are gone, and their bytes
        double leaving_bytes = 0;
    };
    struct Host {
        Server in;
        Server out;
        Server scratch;
    };
    struct Slice {
        double bytes = 0;
        double merge_seconds = 0;
        std::array<double, max_ranges> last_arrival{};
        std::array<double, max_ranges> kept{};
        std::array<double, max_ranges> spilled{};
    };

    [[nodiscard]] std::size_t host_of(int rank) const { return rank / static_cast<std::size_t>(costs_.ranks_per_host); }
    [[nodiscard]] double rank_count() const { return static_cast<double>(ranks_.size()); }
    [[nodiscard]] double slice_count() const { return static_cast<double>(slices_.size()); }
    [[nodiscard]] double latency() const { return ranks_.size() > 1 ? costs_.latency : 0; }
    [[nodiscard]] double share(std::uint32_t range, std::uint32_t ranges) const {
        const auto* first = costs_.range_shares.begin() + range * (max_ranges / ranges);
        return std::accumulate(first, first + max_ranges / ranges, 0.0);
    }

    void at(double time, Action action) { events_.emplace(time, std::move(action)); }

    /// Spends CPU time on a rank's message thread, which gets half the core while the worker runs. Returns the end.
    double handle(int rank, double seconds) {
        ranks_[rank].stolen += seconds;
        result_.messages += seconds;
        if (rank == 0) result_.master += seconds;
        return ranks_[rank].messages.take(now_, ranks_[rank].is_working ? 2 * seconds : seconds);
    }

    /// Keeps a rank's worker busy for `seconds`, and for as long as messages take from it meanwhile.
    void pass(int rank, double seconds, Action then) {
        at(now_ + seconds, [this, rank, then = std::move(then)]() mutable {
            if (ranks_[rank].stolen < 1e-3) return then();
            pass(rank, std::exchange(ranks_[rank].stolen, 0), std::move(then));
        });
    }

    /// Computes while `bytes` move to or from the file system, and waits for `operations` on it.
    void compute(int rank, double seconds, double bytes, double operations, Action then) {
        const double busy = seconds * (1 + (ranks_.size() > 1 ? costs_.polling : 0));
        const double total =
            std::max(busy + operations * costs_.file_operation, storage_.take(now_, bytes / costs_.storage) - now_);
        result_.work += seconds;
        result_.storage_waits += total - busy;
        pass(rank, total, std::move(then));
    }

    /// In the order that Worker keeps.
    void work_on(int number) {
        Rank& rank = ranks_[number];
        if (!rank.is_working) rank.stolen = 0;
        rank.is_working = rank.split || !rank.merges.empty() || rank.stream;
        if (rank.split) return std::exchange(rank.split, {})();
        if (!rank.merges.empty()) {
            rank.merges.front()();
            return rank.merges.pop_front();
        }
        if (const auto ready = std::exchange(rank.unsent_ready, {})) send_ready(number, *ready);
        if (rank.stream) read_stream(number);
    }
    void wake(int rank) {
        if (!ranks_[rank].is_working) work_on(rank);
    }

    void tell_master(int from, double reading, Action take) {
        at(handle(from, costs_.send) + latency(), [this, reading, take = std::move(take)] {
            at(handle(0, costs_.receive + reading + costs_.master_step), take);
        });
    }

    void send_ready(int from, Ready ready) {
        tell_master(from, 0, [=, this] { master_->take(ready); });
    }

    void ask_for_more(Ready ready) {
        if (ranks_[ready.rank].merges.empty()) return send_ready(ready.rank, ready);
        ranks_[ready.rank].unsent_ready = ready;
    }

    void deliver(int rank, double coding, Action take) {
        at(handle(0, costs_.send + coding) + latency(),
           [this, rank, coding, take = std::move(take)] { at(handle(rank, costs_.receive + coding), take); });
    }

    void order(int rank, const Message& message) {
        if (const auto* split = std::get_if<ParseUnits>(&message)) {
            const SplitBounds bounds = split->bounds;
            deliver(rank, static_cast<double>(bounds.end.unit - bounds.begin.unit) * costs_.order_unit, [=, this] {
                ranks_[rank].split = [=, this] { parse_units(rank, bounds); };
                wake(rank);
            });
        } else if (const auto* closed = std::get_if<SliceClosed>(&message)) {
            const auto runs = static_cast<double>(closed->splits.size());
            deliver(rank, runs * costs_.split_place, [=, this, target = closed->slice] { close(rank, target, runs); });
        } else if (const auto* stream = std::get_if<ReadStream>(&message)) {
            if (stream->slice_bytes > 0) throw Error("the model has no streams that are larger than a slice");
            deliver(rank, costs_.order_unit, [=, this, given = *stream] {
                ranks_[rank].stream = {given, static_cast<double>(units_[given.begin.unit].disk_bytes) / packed_size_};
                wake(rank);
            });
        } else if (const auto* lent = std::get_if<LendRank>(&message)) {
            is_lending_ = true;
            deliver(rank, 0, [=, this, offer = *lent] {
                std::optional<Stream>& open = ranks_[rank].stream;
                if (open && open->order.begin.unit == offer.stream) return open->helpers.push_back(offer.helper);
                send_ready(rank, {offer.helper, offer.stream});
            });
        } else {
            deliver(rank, 0, [this] { ++ranks_done_; });
        }
    }

    [[nodiscard]] static double halvings_of(double bytes) {
        return std::clamp(std::log2(largest_split_bytes / bytes), 0.0, 5.0);
    }
    [[nodiscard]] double parse_seconds(double bytes) const {
        return bytes * costs_.parse * std::pow(costs_.parse_growth, halvings_of(bytes));
    }
    /// What is left to do before the flush, once a split's grains have been read.
    [[nodiscard]] double scan_seconds(double bytes) const {
        return parse_seconds(bytes) * (1 - costs_.flush_share) - bytes * costs_.read;
    }

    void parse_units(int rank, const SplitBounds& bounds) {
        const auto bytes = static_cast<double>(bounds.disk_bytes);
        const auto opens = static_cast<double>(bounds.end.unit - bounds.begin.unit);
        compute(rank, parse_seconds(bytes) * (1 - costs_.flush_share), bytes, opens, [=, this] {
            ask_for_more({rank});
            flush(rank, bounds, bytes);
        });
    }

    void flush(int rank, const SplitBounds& bounds, double bytes) {
        const double halvings = halvings_of(bytes);
        Slice& slice = slices_[bounds.slice.begin];
        slice.bytes += bytes;
        slice.merge_seconds += bytes * costs_.merge * std::pow(costs_.merge_growth, halvings);
        compute(rank, parse_seconds(bytes) * costs_.flush_share, 0, 0, [=, this] {
            const double wait =
                send_parcels(rank, bounds.slice, bytes * costs_.volume * std::pow(costs_.volume_growth, halvings));
            result_.held_up += wait;
            pass(rank, wait, [=, this] {
                SplitDone done{bounds};
                done.continues_file = units_[bounds.begin.unit].kind == UnitKind::file_rest;
                tell_master(rank, costs_.report, [=, this] { master_->take(rank, done); });
                work_on(rank);
            });
        });
    }

    /// Decompresses the next split of the rank's stream. After the last, the helpers that still wait are sent back.
    void unpack(int rank, std::function<void(const SplitBounds&, double bytes)> then) {
        Stream& stream = *ranks_[rank].stream;
        const double bytes = std::min<double>(stream.bytes_left, default_split_bytes);
        const Position begin = stream.order.begin;
        const bool is_last = (stream.bytes_left -= bytes) < 1;
        stream.order.begin = is_last ? Position{begin.unit + 1, 0} : Position{begin.unit, begin.grain + split_grains};
        const SplitBounds bounds{stream.order.slice, begin, stream.order.begin, is_last && stream.order.ends_slice};
        compute(rank, bytes * unpacking_, bytes * packed_size_, begin.grain == 0, [=, this] {
            if (is_last) {
                for (const int helper : ranks_[rank].stream->helpers) send_ready(rank, {helper, begin.unit});
                ranks_[rank].stream.reset();
            }
            then(bounds, bytes);
        });
    }

    /// Reads a split for each helper that waits.
    void serve_helpers(int rank, Action then) {
        std::optional<Stream>& stream = ranks_[rank].stream;
        if (!stream || stream->helpers.empty()) return then();
        const int helper = stream->helpers.front();
        stream->helpers.pop_front();
        unpack(rank, [=, this](const SplitBounds& bounds, double bytes) {
            at(transfer(rank, helper, bytes, split_grains, 0), [=, this] {
                ranks_[helper].split = [=, this] {
                    compute(helper, scan_seconds(bytes), 0, 0, [=, this] {
                        ask_for_more({helper});
                        flush(helper, bounds, bytes);
                    });
                };
                wake(helper);
            });
            serve_helpers(rank, then);
        });
    }

    void read_stream(int rank) {
        const std::uint64_t unit = ranks_[rank].stream->order.begin.unit;
        if (ranks_[rank].stream->helpers.empty()) {
            return unpack(rank, [=, this](const SplitBounds& bounds, double bytes) {
                parse_own_split(rank, bounds, bytes, split_grains);
            });
        }
        serve_helpers(rank, [=, this] {
            if (!ranks_[rank].stream) ask_for_more({rank, unit});
            work_on(rank);
        });
    }

    /// A reader serves helpers between two of its own grains.
    void parse_own_split(int rank, const SplitBounds& bounds, double bytes, std::uint64_t grains_left) {
        if (grains_left == 0) {
            if (!ranks_[rank].stream) ask_for_more({rank, bounds.begin.unit});
            return flush(rank, bounds, bytes);
        }
        const std::uint64_t grains = is_lending_ ? 1 : grains_left;
        serve_helpers(rank, [=, this] {
            compute(rank, scan_seconds(bytes) * static_cast<double>(grains) / split_grains, 0, 0,
                    [=, this] { parse_own_split(rank, bounds, bytes, grains_left - grains); });
        });
    }

    /// Returns when the messages have arrived, and their receiver has spent `keeping` seconds on them.
    double transfer(int from, int to, double bytes, double messages, double keeping) {
        double arrival =
            handle(to, messages * costs_.receive + keeping + (to == from ? 0 : bytes * costs_.receive_byte));
        if (to != from) arrival = std::max(arrival, handle(from, messages * costs_.send + bytes * costs_.send_byte));
        if (host_of(to) != host_of(from)) {
            arrival = std::max({arrival, hosts_[host_of(from)].out.take(now_, bytes / costs_.network),
                                hosts_[host_of(to)].in.take(now_, bytes / costs_.network)});
        }
        return arrival + latency();
    }

    /// Returns how long the sender must wait until what is leaving fits its buffer.
    double send_parcels(int from, const SliceTarget& target, double bytes) {
        Slice& slice = slices_[target.begin];
        double gone = now_;
        for (std::uint32_t range = 0; range < target.ranges; ++range) {
            const int to = target.inverter_of(range);
            const double size = bytes * share(range, target.ranges);
            // Both shares of the memory are those of MemoryPlan.
            const bool spills = spills_ && ranks_[to].parcel_bytes + size > costs_.memory / 10;
            double arrival = transfer(from, to, size, 1, size * (spills ? costs_.spill_byte : costs_.keep_byte));
            if (spills) {
                arrival = std::max(arrival, hosts_[host_of(to)].scratch.take(now_, size / costs_.scratch));
                slice.spilled[range] += size;
                result_.spilled_bytes += size;
            } else {
                slice.kept[range] += size;
                ranks_[to].parcel_bytes += size;
            }
            result_.parcel_bytes += size;
            slice.last_arrival[range] = std::max(slice.last_arrival[range], arrival);
            gone = std::max(gone, arrival);
        }
        Rank& rank = ranks_[from];
        rank.leaving.emplace_back(gone, bytes);
        double room_at = now_;
        for (rank.leaving_bytes += bytes; rank.leaving_bytes > costs_.memory / 32; rank.leaving.pop_front()) {
            room_at = std::max(room_at, rank.leaving.front().first);
            rank.leaving_bytes -= rank.leaving.front().second;
        }
        return room_at - now_;
    }

    void close(int rank, const SliceTarget& target, double runs) {
        const Slice& slice = slices_.at(target.begin);
        const double seconds =
            slice.merge_seconds * std::pow(costs_.fan_in_growth, std::log2(runs / costs_.merge_runs));
        for (std::uint32_t range = 0; range < target.ranges; ++range) {
            if (target.inverter_of(range) != rank) continue;
            const double part = share(range, target.ranges);
            const Action write = [=, this, bytes = slice.bytes, kept = slice.kept[range],
                                  spilled = slice.spilled[range]] {
                compute(rank, seconds * part + spilled * costs_.unspill_byte, bytes * costs_.index_size * part, 2,
                        [=, this] {
                            ranks_[rank].parcel_bytes -= kept;
                            at(ranks_[rank].disk.take(now_, costs_.sync), [=, this] {
                                tell_master(rank, 0, [=, this] { master_->take(SegmentDone{target.begin, range}); });
                            });
                            work_on(rank);
                        });
            };
            const Action merge = [=, this, spilled = slice.spilled[range]] {
                if (spilled == 0) return write();
                const double wait = hosts_[host_of(rank)].scratch.take(now_, spilled / costs_.scratch) - now_;
                result_.storage_waits += wait;
                pass(rank, wait, write);
            };
            at(std::max(now_, slice.last_arrival[range]), [=, this] {
                ranks_[rank].merges.push_back(merge);
                wake(rank);
            });
        }
    }

    // The steps outside the master's state machine, with the file operations that their code makes.

    /// The end of a phase: each rank reports, is told to close, and passes MPI's barrier.
    [[nodiscard]] double barrier() const {
        return (rank_count() - 1) * (costs_.receive + costs_.send) + (2 + std::log2(rank_count())) * latency();
    }

    /// A stat, an open and a read of the first bytes for each file, several files at a time, and for each sample.
    void plan() {
        constexpr double samples = 8;
        for (const UnitSummary& unit : units_) {
            files_ += unit.kind != UnitKind::file_rest;
            bytes_ += static_cast<double>(unit.disk_bytes) / packed_size_;
        }
        result_.other_cpu =
            costs_.plan_sample + files_ * costs_.plan_file + static_cast<double>(units_.size()) * costs_.plan_unit;
        result_.planning = result_.other_cpu + (3 * rounds_of(files_) + 3 * samples + 10) * costs_.file_operation +
                           costs_.sync + 2 * barrier();
    }

    [[nodiscard]] static double rounds_of(double overlapped) { return std::ceil(overlapped / overlapped_calls); }

    void publish(const FinishedSlice& slice) {
        const auto segments = static_cast<double>(slice.info.segments.size());
        segments_ += segments;
        most_ranges_ = std::max(most_ranges_, segments);
        unpublished_units_ += static_cast<double>(slice.end.unit - slice.begin.unit);
        if (++unpublished_ == 1) at(std::max(now_, ranks_[0].disk.free_at), [this] { publish_waiting(); });
    }

    /// The folders are renamed one after another, and then synced and marked several at a time.
    void publish_waiting() {
        const double slices = std::exchange(unpublished_, 0);
        const double fingerprints = std::exchange(unpublished_units_, 0) * costs_.plan_unit;
        const double seconds = fingerprints + 3 * slices * costs_.file_operation + costs_.sync +
                               rounds_of(slices) * (4 * costs_.file_operation + 3 * costs_.sync);
        ranks_[0].stolen += fingerprints;
        ranks_[0].disk.take(now_, seconds);
        result_.publishing += seconds;
    }

    /// Every rank gets the manifest. Each task opens a segment of each slice, and reads its footer and its ids.
    void find_duplicates() {
        constexpr double manifest_bytes_per_segment = 45;
        const double manifest = segments_ * costs_.manifest_segment;
        const double sharing = manifest + (rank_count() - 1) * segments_ * manifest_bytes_per_segment *
                                              (costs_.send_byte + 1 / costs_.network);
        const double tasks = std::max(most_ranges_, static_cast<double>(std::bit_floor(ranks_.size())));
        const double ids = bytes_ * costs_.documents;
        const double task =
            ids / tasks * costs_.id + rounds_of(slice_count()) * 3 * costs_.file_operation + 2 * latency();
        result_.duplicates = sharing + 3 * barrier() +
                             std::max(std::ceil(tasks / rank_count()) * task, ids * sizeof(IdEntry) / costs_.storage);
        result_.other_cpu += ids * costs_.id + rank_count() * manifest;
    }

    /// Each input file is looked at again, the logs and the manifest are written, and each slice's marker is removed
    /// and its folder listed.
    void commit() {
        const double cpu = rank_count() * costs_.rank_log + 2 * segments_ * costs_.manifest_segment;
        result_.commit = cpu + (rounds_of(files_) + 3 * rounds_of(slice_count()) + 20) * costs_.file_operation +
                         6 * costs_.sync + 3 * barrier();
        result_.other_cpu += cpu;
    }

    std::span<const UnitSummary> units_;
    const Costs& costs_;
    bool spills_;
    double packed_size_;
    double unpacking_;  // seconds for a byte of a stream
    bool is_lending_ = false;
    std::vector<Rank> ranks_;
    std::vector<Host> hosts_;
    Server storage_;
    std::optional<Master> master_;
    std::map<Position, Slice> slices_;
    std::multimap<double, Action> events_;
    double now_ = 0;
    double files_ = 0;
    double bytes_ = 0;
    double segments_ = 0;
    double most_ranges_ = 0;
    double unpublished_ = 0;  // finished slices
    double unpublished_units_ = 0;
    std::size_t ranks_done_ = 0;
    Prediction result_;
};

}  // namespace

Workload files_of(double bytes, const Costs& costs, Packing packing) {
    if (packing != Packing::plain) {
        const auto disk_bytes = static_cast<std::uint64_t>(costs.file_size * packed_size(packing, costs));
        const UnitSummary shard{UnitKind::stream, disk_bytes, estimate_text_bytes("shard.gz", disk_bytes)};
        return {std::vector(static_cast<std::size_t>(bytes / costs.file_size), shard), packing};
    }
    const auto units_per_file = static_cast<std::size_t>(std::ceil(costs.file_size / default_grain_bytes));
    std::vector<UnitSummary> units(static_cast<std::size_t>(bytes / default_grain_bytes),
                                   {UnitKind::file_rest, default_grain_bytes, default_grain_bytes});
    for (std::size_t first = 0; first < units.size(); first += units_per_file) units[first].kind = UnitKind::file_start;
    return {std::move(units)};
}

Prediction simulate(const Workload& workload, int ranks, const Costs& costs) {
    return Simulation(workload, ranks, costs).run();
}

}  // namespace mpindex::bench
