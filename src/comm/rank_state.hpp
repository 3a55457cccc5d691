#pragma once

#include <functional>
#include <vector>

#include "base/buffer.hpp"
#include "comm/doorbell.hpp"
#include "mpindex/communicator.hpp"

namespace mpindex {

class Relay;

/// Bulk messages may have to wait for memory, and must not hold up the others.
enum class Lane : std::uint8_t { control, small, bulk };

struct Envelope {
    int peer = 0;
    Lane lane = Lane::small;
    Bytes bytes;
};

/// What other threads have left for a rank, in the phase that it is in or in the next.
struct Inbox {
    struct Letter {
        unsigned phase = 0;
        Envelope envelope;
    };

    std::mutex mutex;
    std::vector<Letter> letters;
    unsigned phase = 0;
    std::uint64_t taken_bytes = 0;  ///< of what this rank has sent in that phase
};

struct Communicator::State {
    int rank = 0;
    int size = 1;
    unsigned phases = 0;
    bool failure_is_shared = false;  ///< every rank left the last phase with the same error
    Doorbell doorbell;               ///< of the thread that passes its messages
    Relay* relay = nullptr;          ///< during a call that has one

    MPI_Comm handle = MPI_COMM_NULL;

    // Where the ranks are threads.
    std::vector<State*> peers;
    Inbox inbox;
    std::function<void(unsigned)> start_threads;  ///< of the master, until it has been called

    [[nodiscard]] bool uses_mpi() const { return handle != MPI_COMM_NULL && size > 1; }
};

}  // namespace mpindex
