#pragma once

// Running the library without the GIL, while Python still hears of signals and progress.

#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "mpindex/communicator.hpp"
#include "mpindex/progress.hpp"
#include "options.hpp"

namespace mpindex::python {

/// One call of the library. Only the thread that made it ever takes the GIL for it.
class Call {
public:
    Call() = default;

    /// Takes the option `progress`, a callable.
    void show_progress(Options& options);
    /// Takes the option `comm`, an MPI communicator's Fortran handle, which all its ranks must then give.
    void join_ranks(Options& options);

    [[nodiscard]] const Communicator& ranks() const { return ranks_ ? *ranks_ : this_process(); }

    /// Runs `work` without the GIL. If a signal's handler or the progress callable raises, that ends it.
    void run(const std::function<void()>& work);

    /// The same on another thread, for work that need not call back on this one, or that only heeds `Watch::stop`.
    void run_aside(const std::function<void()>& work);

    template <class Work>
    auto get(Work work) {
        std::optional<decltype(work())> result;
        run([&] { result.emplace(work()); });
        return std::move(*result);
    }

    /// For work that has no way to stop, and changes nothing. It must own all that it uses, and nothing of Python's,
    /// since a signal leaves it to run out by itself.
    template <class Work>
    auto get_or_leave(Work work) {
        auto result = std::make_shared<std::optional<decltype(work())>>();
        run_or_leave([result, work = std::move(work)]() mutable { result->emplace(work()); });
        return std::move(**result);
    }

    /// Inside `run` and on its thread, runs `work` with the GIL.
    void with_python(const std::function<void()>& work);

    /// How many records the source has given. The library counts them only once it has indexed many.
    std::uint64_t records = 0;

    // For the library to call, on any thread.
    [[nodiscard]] std::function<void()> checkpoint();
    [[nodiscard]] Watch watch();
    [[nodiscard]] std::function<void(const std::string&)> note_taker();

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds pause{100};

    void run_or_leave(std::function<void()> work);
    void await(std::future<void> done);
    void beat();

    const std::thread::id owner_ = std::this_thread::get_id();
    PyThreadState* released_ = nullptr;
    Clock::time_point next_beat_ = Clock::now() + pause;
    py::object show_;
    std::unique_ptr<Communicator> ranks_;
    std::exception_ptr interruption_;
    std::stop_source stop_;

    std::mutex mutex_;
    Progress progress_;
    std::vector<std::string> notices_;
};

}  // namespace mpindex::python
