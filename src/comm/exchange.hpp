#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>

#include "comm/transport.hpp"

namespace mpindex {

/// One phase of a job, in which every rank works on one thread and passes messages on another. A failure on any rank
/// stops them all, and all throw the same error; but the rank on which a callback threw gets that exception itself.
class Exchange {
public:
    using Receiver = std::function<void(int from, Bytes message)>;

    /// About `buffer_bytes` may be leaving, and as many arriving.
    explicit Exchange(const Communicator& ranks, std::uint64_t buffer_bytes = std::uint64_t{4} << 20);

    /// Runs `work` on a new thread, and hands messages to `receive` on this one, until the work of every rank has
    /// ended. `receive` must never wait for another rank.
    void run(const Receiver& receive, const std::function<void()>& work);

    // The rest may be called from any thread while `run` lasts.

    /// Returns at once. Messages may arrive in any order.
    void send(int to, Bytes message);

    /// Waits until the messages that are leaving fit the buffer, so that a slow receiver slows its senders.
    void wait_for_room();

    /// Runs `change` on state that the threads share, and wakes those that wait.
    void update(const std::function<void()>& change);

    /// Waits until `ready`, which may read and change that state, returns true. Throws if the job fails meanwhile.
    void wait_until(const std::function<bool()>& ready);

    /// Throws if the job has failed. Long work calls it often.
    void check() const;

    /// Runs `action`, and makes the job fail if it throws.
    void guard(const std::function<void()>& action);

    /// To and from other ranks. Read them after `run`.
    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    enum class Signal : char { failed, ended, stop, close };

    void post(Envelope envelope);
    void signal(int to, Signal what, std::string_view failure = {});
    void signal_all(Signal what);
    void obey(std::string_view message);
    void deliver(Envelope envelope, const Receiver& receive);
    [[nodiscard]] bool move_messages(const Receiver& receive);
    void stop();
    void end_work();

    const Communicator& ranks_;
    std::uint64_t buffer_bytes_;
    std::unique_ptr<Transport> transport_;
    std::uint64_t bytes_sent_ = 0;
    std::uint64_t bytes_received_ = 0;
    int ranks_ended_ = 0;
    bool closed_ = false;
    std::string failure_;  // the one that the master chose

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Envelope> outbox_;
    std::uint64_t leaving_bytes_ = 0;
    std::string own_failure_;
    std::exception_ptr callers_exception_;
    std::atomic<bool> stopped_ = false;
};

}  // namespace mpindex
