#pragma once

#include <deque>
#include <future>
#include <thread>

#include "comm/doorbell.hpp"
#include "mpindex/progress.hpp"

namespace mpindex {

/// Brings the callbacks of one call to the thread that made it, and repeats the last report of progress ten times a
/// second. Once a callback has thrown, no other runs, and the call fails.
class Relay {
public:
    /// Make it on the calling thread, which waits at `doorbell` between its calls of `serve`.
    Relay(const Watch& watch, Doorbell& doorbell);

    /// For the job's own use, on any thread.
    [[nodiscard]] Watch watch();

    /// Runs `callback` on the calling thread, before those that were posted, and throws what it throws.
    void call(std::function<void()> callback);

    /// The same, in turn and without waiting.
    [[nodiscard]] std::future<void> post(std::function<void()> callback);

    /// After this no callback runs unasked, so none can cancel a call that has begun to commit.
    void stop_repeating();

    // On the calling thread only.

    /// Runs a callback that is due, and says if there was one.
    bool serve();
    [[nodiscard]] Doorbell::Patience patience() const;
    /// Throws what a callback threw, if one did.
    void rethrow() const;

private:
    using Clock = std::chrono::steady_clock;

    std::future<void> enqueue(std::function<void()> callback, bool is_urgent);
    void run(const std::function<void()>& callback);
    void report(const Progress& progress);

    const Watch& watch_;
    Doorbell& doorbell_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> pass_on_stop_;

    std::mutex mutex_;
    std::deque<std::packaged_task<void()>> waiting_;

    std::exception_ptr failure_;
    Progress last_{.stage = "planning"};
    Clock::time_point start_ = Clock::now();
    Clock::time_point last_report_ = start_;
    bool repeats_;
};

}  // namespace mpindex
