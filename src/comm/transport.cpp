#include "comm/transport.hpp"

namespace mpindex {

Communicator::Communicator() : state_(std::make_unique<State>()) {}

Communicator::Communicator(MPI_Comm ranks) : Communicator() {
    MPI_Comm_dup(ranks, &state_->handle);
    MPI_Comm_set_errhandler(state_->handle, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(state_->handle, &rank_);
    MPI_Comm_size(state_->handle, &size_);
}

Communicator::~Communicator() {
    if (state_->handle != MPI_COMM_NULL) MPI_Comm_free(&state_->handle);
}

const Communicator& this_process() {
    thread_local const Communicator alone;
    return alone;
}

// A rank can be at most one phase ahead of another, so two sets of tags keep phases apart.
Transport::Transport(const Communicator& ranks, std::uint64_t receive_bytes)
    : handle_(ranks.size() > 1 ? ranks.state().handle : MPI_COMM_NULL),
      first_tag_(static_cast<int>(ranks.state().phases++ % 2) * 4),
      receive_bytes_(receive_bytes) {}

std::vector<Envelope> Transport::Transfers::take_finished() {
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

void Transport::send(Envelope envelope) {
    MPI_Issend(envelope.bytes.data(), static_cast<int>(envelope.bytes.size()), MPI_BYTE, envelope.peer,
               first_tag_ + static_cast<int>(envelope.lane), handle_, &leaving_.requests.emplace_back());
    leaving_.envelopes.push_back(std::move(envelope));
}

std::uint64_t Transport::finish_sends() {
    std::uint64_t bytes = 0;
    for (const Envelope& envelope : leaving_.take_finished()) bytes += envelope.bytes.size();
    return bytes;
}

bool Transport::start_receiving(Lane lane) {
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

bool Transport::receive(const std::function<void(Envelope)>& deliver) {
    if (handle_ == MPI_COMM_NULL) return false;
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

bool Transport::try_close() {
    if (handle_ == MPI_COMM_NULL) return true;
    // A synchronous send ends only once it is being received, so after the barrier none is still on its way.
    if (!leaving_.requests.empty()) return false;
    if (!std::exchange(closing_, true)) MPI_Ibarrier(handle_, &barrier_);
    int passed = 0;
    MPI_Test(&barrier_, &passed, MPI_STATUS_IGNORE);
    return passed != 0 && !is_receiving();
}

}  // namespace mpindex
