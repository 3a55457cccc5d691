#include "comm/call.hpp"

#include <fmt/core.h>

#include <atomic>
#include <system_error>

#include "comm/rank_state.hpp"

namespace mpindex {
namespace {

using RankJob = std::function<void(const Communicator&)>;

/// Ranks that are threads of this process.
class Team {
public:
    Team(Relay& relay, const RankJob& job) : job_(job) {
        Communicator::State& master = members_.emplace_back().state();
        master.relay = &relay;
        master.start_threads = [this](unsigned count) { grow(count); };
    }

    void run_master() const { job_(members_.front()); }

private:
    void grow(unsigned count) {
        std::promise<bool> is_formed;
        const std::shared_future<bool> signal = is_formed.get_future().share();
        try {
            while (members_.size() < count) {
                threads_.emplace_back([this, signal, &ranks = members_.emplace_back()] { run_member(ranks, signal); });
            }
        } catch (const std::system_error&) {
            // Each rank starts two more threads, so leave room for those.
            is_formed.set_value(false);
            const auto fewer = static_cast<unsigned>(threads_.size() / 4);
            threads_.clear();
            members_.resize(1);
            return grow(fewer);
        }
        for (int rank = 0; const Communicator& member : members_) {
            Communicator::State& state = member.state();
            state.rank = rank++;
            state.size = static_cast<int>(members_.size());
            state.relay = members_.front().state().relay;
            for (const Communicator& peer : members_) state.peers.push_back(&peer.state());
        }
        is_formed.set_value(true);
    }

    void run_member(const Communicator& ranks, const std::shared_future<bool>& is_formed) const {
        try {
            if (is_formed.get()) job_(ranks);
        } catch (...) {
            return;  // the master throws the same error
        }
    }

    const RankJob& job_;
    std::deque<Communicator> members_;
    std::vector<std::jthread> threads_;  // last, so that they end while all their peers are there
};

void run_on_threads(const Watch& watch, const RankJob& job) {
    Doorbell doorbell;
    Relay relay(watch, doorbell);
    std::exception_ptr failure;
    std::atomic<bool> has_ended = false;
    std::jthread master([&] {
        try {
            Team(relay, job).run_master();
        } catch (...) {
            failure = std::current_exception();
        }
        has_ended = true;
        doorbell.ring();
    });
    while (!has_ended) {
        if (!relay.serve()) doorbell.wait(relay.patience());
    }
    master.join();
    relay.rethrow();
    if (failure) std::rethrow_exception(failure);
}

/// The calling thread passes the rank's messages, and serves the relay between them.
void run_on_launched_ranks(const Communicator& ranks, Watch watch, const RankJob& job) {
    if (!ranks.is_master()) watch.on_progress = nullptr;
    Relay relay(watch, ranks.state().doorbell);
    ranks.state().relay = &relay;
    std::exception_ptr failure;
    try {
        job(ranks);
    } catch (...) {
        failure = std::current_exception();
    }
    ranks.state().relay = nullptr;
    relay.rethrow();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace

void check_threads(const Communicator& ranks, unsigned threads) {
    constexpr unsigned most_threads = 1024;
    if (threads > most_threads) throw UsageError(fmt::format("--threads takes at most {}", most_threads));
    if (threads > 1 && ranks.size() > 1) {
        throw UsageError("under a launcher each rank works on one core; leave out --threads, and start more ranks");
    }
}

void run_call(const Communicator& ranks, const Watch& watch, const RankJob& job) {
    if (ranks.size() == 1) return run_on_threads(watch, job);
    run_on_launched_ranks(ranks, watch, job);
}

Relay& relay_of(const Communicator& ranks) {
    return *ranks.state().relay;
}

bool can_start_threads(const Communicator& ranks) {
    return static_cast<bool>(ranks.state().start_threads);
}

void start_threads(const Communicator& ranks, unsigned count) {
    std::exchange(ranks.state().start_threads, nullptr)(count);
}

bool returns_to_caller(const Communicator& ranks) {
    return ranks.is_master() || ranks.state().uses_mpi();
}

unsigned threads_of(const Communicator& ranks) {
    return ranks.state().uses_mpi() ? 1 : static_cast<unsigned>(ranks.size());
}

}  // namespace mpindex
