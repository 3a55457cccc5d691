#include <algorithm>

#include "comm/transport.hpp"

namespace mpindex {
namespace {

class MpiTransport final : public Transport {
public:
    // A rank can be at most one phase ahead of another, so two sets of tags keep phases apart.
    MpiTransport(Communicator::State& rank, std::uint64_t receive_bytes)
        : handle_(rank.handle), first_tag_(static_cast<int>(rank.phases++ % 2) * 4), receive_bytes_(receive_bytes) {}

    void send(Envelope envelope) override;
    std::uint64_t finish_sends() override;
    bool receive(const std::function<void(Envelope)>& deliver) override;
    [[nodiscard]] Doorbell::Patience patience(std::chrono::nanoseconds quiet) const override;
    [[nodiscard]] bool try_close() override;

private:
    struct Transfers {
        std::vector<MPI_Request> requests;
        std::vector<Envelope> envelopes;

        [[nodiscard]] std::vector<Envelope> take_finished();
    };

    bool start_receiving(Lane lane);
    [[nodiscard]] bool is_receiving() const { return !arriving_.requests.empty(); }

    MPI_Comm handle_;
    int first_tag_;
    std::uint64_t receive_bytes_;
    std::uint64_t arriving_bytes_ = 0;
    Transfers leaving_;
    Transfers arriving_;
    MPI_Request barrier_ = MPI_REQUEST_NULL;
    bool closing_ = false;
};

std::vector<Envelope> MpiTransport::Transfers::take_finished() {
    std::vector<Envelope> finished;
    if (requests.empty()) return finished;
    std::vector<int> indexes(requests.size());
    int count = 0;
    MPI_Testsome(static_cast<int>(requests.size()), requests.data(), &count, indexes.data(), MPI_STATUSES_IGNORE);
    if (count == 0) return finished;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (requests[i] == MPI_REQUEST_NULL) {
            finished.push_back(std::move(envelopes[i]));
        } else {
            requests[kept] = requests[i];
            std::swap(envelopes[kept++], envelopes[i]);
        }
    }
    requests.resize(kept);
    envelopes.resize(kept);
    return finished;
}

void MpiTransport::send(Envelope envelope) {
    MPI_Issend(envelope.bytes.data(), static_cast<int>(envelope.bytes.size()), MPI_BYTE, envelope.peer,
               first_tag_ + static_cast<int>(envelope.lane), handle_, &leaving_.requests.emplace_back());
    leaving_.envelopes.push_back(std::move(envelope));
}

std::uint64_t MpiTransport::finish_sends() {
    std::uint64_t bytes = 0;
    for (const Envelope& envelope : leaving_.take_finished()) bytes += envelope.bytes.size();
    return bytes;
}

bool MpiTransport::start_receiving(Lane lane) {
    if (lane == Lane::bulk && arriving_bytes_ >= receive_bytes_) return false;
    int found = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, first_tag_ + static_cast<int>(lane), handle_, &found, &message, &status);
    if (found == 0) return false;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    arriving_.envelopes.push_back({status.MPI_SOURCE, lane, Bytes(static_cast<std::size_t>(size))});
    Bytes& bytes = arriving_.envelopes.back().bytes;
    MPI_Imrecv(bytes.data(), size, MPI_BYTE, &message, &arriving_.requests.emplace_back());
    arriving_bytes_ += bytes.size();
    return true;
}

bool MpiTransport::receive(const std::function<void(Envelope)>& deliver) {
    bool any = false;
    // A probe that finds nothing is what makes MPI look at the network, so the first lane is tried again last.
    for (const Lane lane : {Lane::control, Lane::small, Lane::bulk, Lane::control}) {
        for (int taken = 0; taken < 64 && start_receiving(lane); ++taken) any = true;
    }
    for (Envelope& envelope : arriving_.take_finished()) {
        arriving_bytes_ -= envelope.bytes.size();
        deliver(std::move(envelope));
        any = true;
    }
    return any;
}

bool MpiTransport::try_close() {
    // A synchronous send ends only once it is being received, so after the barrier none is still on its way.
    if (!leaving_.requests.empty()) return false;
    if (!std::exchange(closing_, true)) MPI_Ibarrier(handle_, &barrier_);
    int passed = 0;
    MPI_Test(&barrier_, &passed, MPI_STATUS_IGNORE);
    return passed != 0 && !is_receiving();
}

/// MPI's own waits spin. Polling less and less often leaves the core to the worker, or to other ranks.
Doorbell::Patience MpiTransport::patience(std::chrono::nanoseconds quiet) const {
    using namespace std::chrono_literals;
    return std::clamp<std::chrono::nanoseconds>(quiet / 2, 100us, is_receiving() ? 200us : 2000us);
}

}  // namespace

std::unique_ptr<Transport> mpi_transport(Communicator::State& rank, std::uint64_t receive_bytes) {
    return std::make_unique<MpiTransport>(rank, receive_bytes);
}

}  // namespace mpindex
