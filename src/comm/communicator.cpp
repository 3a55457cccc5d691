#include "comm/rank_state.hpp"

namespace mpindex {

Communicator::Communicator() : state_(std::make_unique<State>()) {}

Communicator::Communicator(MPI_Comm ranks) : Communicator() {
    MPI_Comm_dup(ranks, &state_->handle);
    MPI_Comm_set_errhandler(state_->handle, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(state_->handle, &state_->rank);
    MPI_Comm_size(state_->handle, &state_->size);
}

Communicator::~Communicator() {
    if (state_->handle != MPI_COMM_NULL) MPI_Comm_free(&state_->handle);
}

int Communicator::rank() const {
    return state_->rank;
}

int Communicator::size() const {
    return state_->size;
}

const Communicator& this_process() {
    thread_local const Communicator alone;
    return alone;
}

}  // namespace mpindex
