#include "call.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace mpindex::python {
namespace {

/// An interpreter that is ending unwinds a daemon thread that asks for the GIL, through destructors that need it.
/// This leaves such a thread asleep, as Python 3.14 does itself.
void take_gil(PyThreadState* state) {
    struct Sleeper {
        bool is_unwinding = true;
        ~Sleeper() {
            while (is_unwinding) ::pause();
        }
    } sleeper;
    PyEval_RestoreThread(state);
    sleeper.is_unwinding = false;
}

std::exception_ptr failure_of(const std::function<void()>& work) {
    try {
        work();
        return nullptr;
    } catch (const std::exception&) {
        return std::current_exception();
    }
}

}  // namespace

void Call::show_progress(Options& options) {
    show_ = py::reinterpret_borrow<py::object>(options.take("progress"));
}

void Call::join_ranks(Options& options) {
    const py::handle handle = options.take("comm");
    if (!handle) return;
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (is_started == 0) throw Error("mpi4py uses another MPI library than mpindex was built with; install both anew");
    const MPI_Comm given = MPI_Comm_f2c(handle.cast<MPI_Fint>());
    run([&] { ranks_ = std::make_unique<Communicator>(given); });
}

void Call::run(const std::function<void()>& work) {
    released_ = PyEval_SaveThread();
    const std::exception_ptr failure = failure_of(work);
    take_gil(released_);
    if (interruption_) std::rethrow_exception(interruption_);
    notify_all(std::exchange(notices_, {}));
    if (failure) std::rethrow_exception(failure);
}

void Call::run_aside(const std::function<void()>& work) {
    // MPI's calls must stay on this thread.
    if (ranks_) return run(work);
    run([&] { await(std::async(std::launch::async, work)); });
}

void Call::run_or_leave(std::function<void()> work) {
    run([&] {
        std::packaged_task<void()> task(std::move(work));
        std::future<void> done = task.get_future();
        std::thread(std::move(task)).detach();
        await(std::move(done));
    });
}

void Call::await(std::future<void> done) {
    while (done.wait_for(pause / 2) == std::future_status::timeout) beat();
    done.get();
}

void Call::with_python(const std::function<void()>& work) {
    if (stop_.stop_requested()) throw Cancelled();
    take_gil(released_);
    interruption_ = failure_of(work);
    released_ = PyEval_SaveThread();
    if (!interruption_) return;
    stop_.request_stop();
    throw Cancelled();
}

void Call::beat() {
    if (stop_.stop_requested()) throw Cancelled();
    if (std::this_thread::get_id() != owner_ || Clock::now() < next_beat_) return;
    std::unique_lock lock(mutex_);
    const Progress now = progress_;
    const std::vector<std::string> notices = std::exchange(notices_, {});
    lock.unlock();
    with_python([&] {
        check_signals();
        notify_all(notices);
        if (!show_ || now.stage.empty()) return;
        show_(to_str(now.stage), now.done, now.total, now.bytes_done, now.bytes_total, now.text_bytes,
              std::max(now.documents, records), now.seconds);
    });
    next_beat_ = Clock::now() + pause;
}

std::function<void()> Call::checkpoint() {
    return [this] { beat(); };
}

Watch Call::watch() {
    const auto hear = [this](const Progress& now) {
        std::unique_lock lock(mutex_);
        progress_ = now;
        lock.unlock();
        beat();
    };
    return {hear, stop_.get_token()};
}

std::function<void(const std::string&)> Call::note_taker() {
    return [this](const std::string& notice) {
        const std::scoped_lock lock(mutex_);
        notices_.push_back(notice);
    };
}

}  // namespace mpindex::python
