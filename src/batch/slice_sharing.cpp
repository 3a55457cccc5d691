#include "batch/slice_sharing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "search/index_state.hpp"

namespace mpindex::batch {
namespace {

std::span<const SliceInfo> slice_infos(const Index& index) {
    return index.state().reader.manifest().slices;
}

std::uint64_t bytes_in(std::span<const SliceInfo> slices) {
    std::uint64_t bytes = 0;
    for (const SliceInfo& slice : slices) bytes += slice.bytes();
    return bytes;
}

void require_same_commit(const Index& index, const Communicator& ranks) {
    if (ranks.size() == 1) return;
    const auto fingerprint = [&] {
        std::string names;
        for (const SliceInfo& slice : slice_infos(index)) names += slice.name() + slice.deletions_name();
        return std::to_string(hash_bytes(names));
    };
    consult(ranks, fingerprint, [&](const std::vector<std::string>& all) {
        if (std::ranges::count(all, all[0]) == std::ssize(all)) return std::string();
        throw Error(
            fmt::format("the ranks see different indexes in {}; if it was just changed, run the command again, and "
                        "otherwise put it "
                        "where all hosts share it",
                        index.folder()));
    });
}

/// Cuts `range` into `count` ranges of about equal bytes, none of them empty unless it is.
std::vector<SliceRange> cut_evenly(const Index& index, SliceRange range, std::size_t count) {
    if (count == 1) return {range};
    const std::span<const SliceInfo> slices = slice_infos(index);
    std::uint64_t left = bytes_in(slices.subspan(range.first, range.end - range.first));
    std::vector<SliceRange> pieces;
    for (std::size_t next = range.first; count > 1; --count) {
        const std::size_t first = next;
        std::uint64_t bytes = slices[next++].bytes();
        while (next + count <= range.end && bytes + slices[next].bytes() / 2 <= left / count)
            bytes += slices[next++].bytes();
        pieces.push_back({first, next});
        left -= bytes;
    }
    pieces.push_back({pieces.back().end, range.end});
    return pieces;
}

std::size_t shares_for(const Index& index, std::size_t ranks, std::size_t items) {
    // A query that sees all slices prunes best and needs no merge, which pays where each rank can hold the whole index.
    constexpr std::size_t many_items_per_rank = 100;
    constexpr std::size_t few_slices = 32;
    constexpr std::uint64_t few_bytes = std::uint64_t{8} << 30;
    const std::span<const SliceInfo> slices = slice_infos(index);
    if (ranks == 1 || slices.size() <= 1) return 1;
    if (items >= many_items_per_rank * ranks && slices.size() <= few_slices && bytes_in(slices) <= few_bytes) return 1;
    return std::min(ranks, slices.size());
}

unsigned threads_for(const Index& index, const Workers& workers, std::size_t items) {
    // With less to look through, starting a thread takes longer than most queries.
    constexpr double bytes_per_thread = 32 << 20;
    if (workers.threads > 0) return workers.threads;
    if (workers.ranks.size() > 1) return 1;
    const double worth =
        static_cast<double>(items) * static_cast<double>(bytes_in(slice_infos(index))) / bytes_per_thread;
    return threads_worth(worth);
}

/// What a rank hands over of its stream at one time.
struct Delivery {
    std::vector<std::string> pieces;
    bool is_last = false;
};

MPINDEX_SERIALIZE(Delivery, pieces, is_last)

Delivery take_delivery(PieceStream& stream, std::size_t bytes) {
    Delivery delivery;
    for (std::size_t taken = 0; taken < bytes && !delivery.is_last;) {
        std::optional<std::string> piece = stream.next();
        delivery.is_last = !piece;
        if (piece) taken += delivery.pieces.emplace_back(std::move(*piece)).size();
    }
    return delivery;
}

}  // namespace

Division::Division(const Index& index, const Workers& workers, std::size_t items, Cut cut)
    : ranks_(workers.ranks),
      shares_(cut == Cut::items ? 1 : shares_for(index, static_cast<std::size_t>(ranks_.size()), items)),
      threads_(threads_for(index, workers, items)) {
    require_same_commit(index, ranks_);
    const SliceRange own =
        cut_evenly(index, {0, slice_infos(index).size()}, shares_)[static_cast<std::size_t>(ranks_.rank()) % shares_];
    // Several tasks for each thread even out their ends.
    constexpr std::size_t tasks_per_thread = 8;
    const std::size_t wanted = threads_ == 1 || cut == Cut::items
                                   ? 1
                                   : 1 + (tasks_per_thread * threads_ - 1) / std::max<std::size_t>(items, 1);
    pieces_ = cut_evenly(index, own, std::max<std::size_t>(std::min(wanted, own.end - own.first), 1));
}

/// The ranks that read one share take its items in turn.
Division::Items Division::items_of(std::size_t rank, Items round) const {
    const std::size_t readers = (static_cast<std::size_t>(ranks_.size()) - rank % shares_ + shares_ - 1) / shares_;
    const std::size_t turn = rank / shares_;
    return {round.first + turn, (round.count + readers - 1 - turn) / readers, readers};
}

void Division::among_ranks(std::size_t count, const MakeReport& report, const TakeReports& take) const {
    const auto ranks = static_cast<std::size_t>(ranks_.size());
    if (shares_ == 1) {
        const std::size_t per_task = std::clamp<std::size_t>(count / (16 * ranks), 1, 32 * std::size_t{threads_});
        const auto items_in = [&](std::uint64_t task) {
            return Items{task * per_task, std::min(per_task, count - task * per_task)};
        };
        return share_tasks(
            ranks_, (count + per_task - 1) / per_task, [&](std::uint64_t task) { return report(items_in(task)); },
            [&](std::uint64_t task, const std::string& bytes) {
                take(items_in(task), std::array{Report{items_in(task), bytes}});
            });
    }
    // Rounds grow until their reports fill this much of the master's memory.
    constexpr std::size_t round_bytes = std::size_t{32} << 20;
    const std::size_t least = (ranks + shares_ - 1) / shares_;
    for (Items round{0, std::min(16 * least, count)}; round.count > 0;) {
        const auto own = [&] { return report(items_of(static_cast<std::size_t>(ranks_.rank()), round)); };
        const std::string next_count = consult(ranks_, own, [&](const std::vector<std::string>& by_rank) {
            std::vector<Report> reports;
            std::size_t bytes = 1;
            for (std::size_t share = 0; share < shares_; ++share) {
                for (std::size_t rank = share; rank < ranks; rank += shares_) {
                    bytes += reports.emplace_back(items_of(rank, round), by_rank[rank]).bytes.size();
                }
            }
            take(round, reports);
            return std::to_string(std::max(least, std::min(8 * round.count, round.count * round_bytes / bytes)));
        });
        round.first += round.count;
        round.count = std::min<std::size_t>(std::stoull(next_count), count - round.first);
    }
}

void stream_slices(const Index& index, const Workers& workers,
                   const std::function<void(SliceRange, const Emit&)>& produce,
                   const std::function<void(std::string_view)>& consume) {
    require_same_commit(index, workers.ranks);
    const std::size_t slices = slice_infos(index).size();
    const auto ranks = static_cast<std::size_t>(workers.ranks.size());
    const auto rank = static_cast<std::size_t>(workers.ranks.rank());
    const std::vector<SliceRange> shares = cut_evenly(index, {0, slices}, std::clamp<std::size_t>(slices, 1, ranks));
    const SliceRange own = rank < shares.size() ? shares[rank] : SliceRange{0, 0};
    PieceStream stream(own.end - own.first, threads_for(index, workers, 1), [&](std::size_t task, const Emit& emit) {
        produce({own.first + task, own.first + task + 1}, emit);
    });
    if (ranks == 1) {
        while (const std::optional<std::string> piece = stream.next()) consume(*piece);
        return;
    }
    // All ranks deliver in the first round, which is the only one if there is little; then one does at a time.
    constexpr std::size_t round_bytes = std::size_t{8} << 20;
    std::vector<Delivery> held(ranks);
    std::size_t turn = 0;
    for (bool is_first = true; turn < ranks; is_first = false) {
        const auto deliver = [&] {
            if (!is_first && rank != turn) return std::string();
            return to_wire(take_delivery(stream, is_first ? round_bytes / ranks : round_bytes));
        };
        turn = std::stoull(consult(workers.ranks, deliver, [&](const std::vector<std::string>& by_rank) {
            for (std::size_t each = 0; each < ranks; ++each) {
                if (!by_rank[each].empty()) held[each] = from_wire<Delivery>(by_rank[each]);
            }
            std::size_t next = turn;
            for (; next < ranks; ++next) {
                for (const std::string& piece : std::exchange(held[next].pieces, {})) consume(piece);
                if (!held[next].is_last) break;
            }
            return std::to_string(next);
        }));
    }
}

}  // namespace mpindex::batch
