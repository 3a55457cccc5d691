#pragma once

#include <chrono>

#include "mpindex/progress.hpp"

namespace mpindex {

/// The library's side of a Watch, for one call.
class Meter {
public:
    explicit Meter(Watch watch) : watch_(std::move(watch)) {}

    /// Throws Cancelled if the caller has asked to stop. It is cheap, and any thread may call it.
    void check() const {
        if (watch_.stop.stop_requested()) throw Cancelled();
    }

    /// Tells the caller, and then checks. `stage` is a literal.
    void report(std::string_view stage, std::uint64_t done, std::uint64_t total) {
        progress.stage = stage;
        progress.done = done;
        progress.total = total;
        progress.seconds = seconds();
        if (watch_.on_progress) watch_.on_progress(progress);
        check();
    }

    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    Progress progress;

private:
    Watch watch_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace mpindex
