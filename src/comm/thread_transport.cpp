#include "comm/transport.hpp"

namespace mpindex {
namespace {

class ThreadTransport final : public Transport {
public:
    explicit ThreadTransport(Communicator::State& rank) : rank_(rank), phase_(++rank.phases) {
        const std::lock_guard lock(rank.inbox.mutex);
        rank.inbox.phase = phase_;
        rank.inbox.taken_bytes = 0;
    }

    void send(Envelope envelope) override {
        const int to = std::exchange(envelope.peer, rank_.rank);
        visit(to, [&](Inbox& inbox) { inbox.letters.push_back({phase_, std::move(envelope)}); });
    }

    std::uint64_t finish_sends() override {
        const std::lock_guard lock(rank_.inbox.mutex);
        return std::exchange(rank_.inbox.taken_bytes, 0);
    }

    bool receive(const std::function<void(Envelope)>& deliver) override {
        std::vector<Envelope> arrived = take_letters();
        for (Envelope& envelope : arrived) {
            const int from = envelope.peer;
            const std::size_t bytes = envelope.bytes.size();
            deliver(std::move(envelope));
            visit(from, [&](Inbox& inbox) { inbox.taken_bytes += inbox.phase == phase_ ? bytes : 0; });
        }
        return !arrived.empty();
    }

    [[nodiscard]] Doorbell::Patience patience(std::chrono::nanoseconds /*quiet*/) const override { return {}; }

    [[nodiscard]] bool try_close() override { return true; }

private:
    void visit(int rank, const auto& change) const {
        Communicator::State& peer = *rank_.peers[static_cast<std::size_t>(rank)];
        {
            const std::lock_guard lock(peer.inbox.mutex);
            change(peer.inbox);
        }
        peer.doorbell.ring();
    }

    /// Letters of the next phase stay, and those that came too late for theirs are dropped.
    [[nodiscard]] std::vector<Envelope> take_letters() const {
        std::vector<Envelope> arrived;
        const std::lock_guard lock(rank_.inbox.mutex);
        for (Inbox::Letter& letter : rank_.inbox.letters) {
            if (letter.phase == phase_) arrived.push_back(std::move(letter.envelope));
        }
        std::erase_if(rank_.inbox.letters, [&](const Inbox::Letter& letter) { return letter.phase <= phase_; });
        return arrived;
    }

    Communicator::State& rank_;
    unsigned phase_;
};

}  // namespace

std::unique_ptr<Transport> thread_transport(Communicator::State& rank) {
    return std::make_unique<ThreadTransport>(rank);
}

}  // namespace mpindex
