#pragma once

#include <mpi.h>

#include <memory>

#include "mpindex/ranks.hpp"

namespace mpindex {

/// The ranks that share a job. A function that takes one must be called by all of them, and fails on all or on none.
/// Only the calling thread makes MPI calls, so MPI_THREAD_FUNNELED is enough.
class Communicator {
public:
    /// This process alone. MPI need not be initialised.
    Communicator();

    /// Works on a duplicate of `ranks`, so the caller's own messages stay apart. Destroy it before MPI_Finalize.
    explicit Communicator(MPI_Comm ranks);

    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    ~Communicator();

    [[nodiscard]] int rank() const;
    [[nodiscard]] int size() const;
    [[nodiscard]] bool is_master() const { return rank() == 0; }

    /// For mpindex's own use.
    struct State;
    [[nodiscard]] State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
