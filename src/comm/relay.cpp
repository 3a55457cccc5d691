#include "comm/relay.hpp"

namespace mpindex {
namespace {

constexpr std::chrono::milliseconds longest_silence{100};

}  // namespace

Relay::Relay(const Watch& watch, Doorbell& doorbell)
    : watch_(watch),
      doorbell_(doorbell),
      pass_on_stop_(watch.stop, [this] { stop_.request_stop(); }),
      repeats_(watch.on_progress) {}

Watch Relay::watch() {
    Watch relayed{.stop = stop_.get_token()};
    if (watch_.on_progress) relayed.on_progress = [this](const Progress& progress) { call([&] { report(progress); }); };
    return relayed;
}

void Relay::call(std::function<void()> callback) {
    if (std::this_thread::get_id() == caller_) return run(callback);
    enqueue(std::move(callback), true).get();
}

std::future<void> Relay::post(std::function<void()> callback) {
    return enqueue(std::move(callback), false);
}

std::future<void> Relay::enqueue(std::function<void()> callback, bool is_urgent) {
    std::packaged_task<void()> task([this, callback = std::move(callback)] { run(callback); });
    std::future<void> done = task.get_future();
    {
        const std::lock_guard lock(mutex_);
        waiting_.insert(is_urgent ? waiting_.begin() : waiting_.end(), std::move(task));
    }
    doorbell_.ring();
    return done;
}

void Relay::stop_repeating() {
    call([&] { repeats_ = false; });
}

void Relay::run(const std::function<void()>& callback) {
    rethrow();
    try {
        callback();
    } catch (...) {
        failure_ = std::current_exception();
        // The job gets a moment to meet the exception itself, and so to tell other hosts of it, before it is stopped.
        last_report_ = Clock::now();
        throw;
    }
}

void Relay::report(const Progress& progress) {
    last_ = progress;
    last_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    watch_.on_progress(last_);
    last_report_ = Clock::now();
}

bool Relay::serve() {
    if (repeats_ && Clock::now() >= last_report_ + longest_silence) {
        try {
            run([&] { report(last_); });
        } catch (...) {
            repeats_ = false;
            stop_.request_stop();
        }
    }
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return false;
    std::packaged_task<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
    return true;
}

Doorbell::Patience Relay::patience() const {
    return repeats_ ? Doorbell::Patience(last_report_ + longest_silence - Clock::now()) : std::nullopt;
}

void Relay::rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace mpindex
