#pragma once

#include <deque>
#include <thread>

#include "comm/exchange.hpp"

namespace mpindex {

/// Runs chores that mostly wait for the disk, in order, on a thread of their own. One that throws fails the job.
class Background {
public:
    explicit Background(Exchange& exchange) : exchange_(exchange), thread_([this] { run(); }) {}
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// Finishes the chores first.
    ~Background() {
        add({});
        thread_.join();
    }

    void add(std::function<void()> chore) {
        {
            const std::lock_guard lock(mutex_);
            chores_.push_back(std::move(chore));
        }
        changed_.notify_all();
    }

    [[nodiscard]] bool is_busy() {
        const std::lock_guard lock(mutex_);
        return !chores_.empty();
    }

    /// Waits until at most `count` chores are unfinished.
    void wait_for(std::size_t count) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return chores_.size() <= count; });
    }

private:
    void run() {
        for (std::unique_lock lock(mutex_);; changed_.notify_all()) {
            changed_.wait(lock, [&] { return !chores_.empty(); });
            const std::function<void()> chore = std::move(chores_.front());
            if (!chore) return;
            lock.unlock();
            exchange_.guard(chore);
            lock.lock();
            chores_.pop_front();
        }
    }

    Exchange& exchange_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> chores_;
    std::thread thread_;
};

}  // namespace mpindex
