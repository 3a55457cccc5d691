#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace mpindex {

/// Wakes one thread that has several things to look after. A ring between two waits ends the second at once.
class Doorbell {
public:
    using Patience = std::optional<std::chrono::nanoseconds>;

    void ring() {
        {
            const std::lock_guard lock(mutex_);
            if (std::exchange(has_rung_, true)) return;
        }
        rung_.notify_one();
    }

    /// Without `patience` it waits for as long as it takes.
    void wait(Patience patience) {
        std::unique_lock lock(mutex_);
        if (patience) {
            rung_.wait_for(lock, *patience, [&] { return has_rung_; });
        } else {
            rung_.wait(lock, [&] { return has_rung_; });
        }
        has_rung_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable rung_;
    bool has_rung_ = false;
};

}  // namespace mpindex
