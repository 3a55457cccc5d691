#pragma once

#include <memory>

#include "comm/rank_state.hpp"

namespace mpindex {

/// Moves the messages of one phase between ranks, without ever blocking. They may arrive in any order.
class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    virtual void send(Envelope envelope) = 0;

    /// Returns the bytes of the sends that their receivers have taken since the last call.
    virtual std::uint64_t finish_sends() = 0;

    /// Hands over the messages that are complete, and says if there were any.
    virtual bool receive(const std::function<void(Envelope)>& deliver) = 0;

    /// How long the rank may wait at its doorbell, when nothing has happened for `quiet`.
    [[nodiscard]] virtual Doorbell::Patience patience(std::chrono::nanoseconds quiet) const = 0;

    /// Call again and again after the last send. True once no message of this phase can reach another.
    [[nodiscard]] virtual bool try_close() = 0;
};

// Each of these begins the rank's next phase.

/// Starts no further bulk message while `receive_bytes` are arriving.
[[nodiscard]] std::unique_ptr<Transport> mpi_transport(Communicator::State& rank, std::uint64_t receive_bytes);

/// Hands the bytes of a message over as they are. It also serves a rank that is alone.
[[nodiscard]] std::unique_ptr<Transport> thread_transport(Communicator::State& rank);

}  // namespace mpindex
