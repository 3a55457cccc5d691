#pragma once

#include <functional>
#include <vector>

#include "base/buffer.hpp"
#include "mpindex/communicator.hpp"

namespace mpindex {

struct Communicator::State {
    MPI_Comm handle = MPI_COMM_NULL;
    unsigned phases = 0;
    bool failure_is_shared = false;  ///< every rank left the last phase with the same error
};

/// Bulk messages may have to wait for memory, and must not hold up the others.
enum class Lane : std::uint8_t { control, small, bulk };

struct Envelope {
    int peer = 0;
    Lane lane = Lane::small;
    Bytes bytes;
};

/// Moves the messages of one phase between ranks, without ever blocking. They may arrive in any order.
class Transport {
public:
    /// Starts no further bulk message while `receive_bytes` are arriving.
    Transport(const Communicator& ranks, std::uint64_t receive_bytes);

    void send(Envelope envelope);

    /// Returns the bytes of the sends that their receivers have taken since the last call.
    std::uint64_t finish_sends();

    /// Hands over the messages that are complete, and says if there were any.
    bool receive(const std::function<void(Envelope)>& deliver);

    [[nodiscard]] bool is_receiving() const { return !arriving_.requests.empty(); }

    /// Call again and again after the last send. True once no message of this phase is left anywhere.
    [[nodiscard]] bool try_close();

private:
    struct Transfers {
        std::vector<MPI_Request> requests;
        std::vector<Envelope> envelopes;

        [[nodiscard]] std::vector<Envelope> take_finished();
    };

    bool start_receiving(Lane lane);

    MPI_Comm handle_;
    int first_tag_;
    std::uint64_t receive_bytes_;
    std::uint64_t arriving_bytes_ = 0;
    Transfers leaving_;
    Transfers arriving_;
    MPI_Request barrier_ = MPI_REQUEST_NULL;
    bool closing_ = false;
};

}  // namespace mpindex
