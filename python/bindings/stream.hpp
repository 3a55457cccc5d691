#pragma once

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "values.hpp"

namespace mpindex::python {

/// Turns a walk that calls back into batches that Python pulls. The walk has a thread, which never takes the GIL and
/// stays one batch ahead.
class Stream {
public:
    /// Holds a value of the library's, and makes Python's of it.
    using Item = std::move_only_function<py::object()>;

    /// What the walk has of its Stream. Both calls throw Cancelled once that is gone.
    class Sink {
    public:
        /// `bytes` is about what the item holds.
        void put(Item item, std::size_t bytes);
        void check() const;

    private:
        friend Stream;

        std::mutex mutex_;
        std::condition_variable changed_;
        std::vector<Item> items_;
        std::size_t bytes_ = 0;
        bool is_done_ = false;
        std::exception_ptr failure_;
        std::atomic<bool> is_stopped_ = false;
        std::jthread thread_;
    };

    explicit Stream(std::function<void(Sink&)> walk);
    ~Stream();

    /// Empty at the end. What the walk threw comes after its last items.
    [[nodiscard]] py::list next();

private:
    std::unique_ptr<Sink> sink_ = std::make_unique<Sink>();
    const pid_t process_ = ::getpid();
};

}  // namespace mpindex::python
