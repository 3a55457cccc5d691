#pragma once

// Work on several threads whose results are taken in order.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace mpindex::batch {

/// What is left to do for a task once its turn has come.
using Conclusion = std::move_only_function<void()>;

/// Runs `work` for each task below `count` on `threads` threads, the caller's among them, and the conclusions one at a
/// time, in task order, on any of them. It throws what one thread would have met first.
void work_in_order(std::size_t count, unsigned threads, const std::function<Conclusion(std::size_t)>& work);

using Emit = std::function<void(std::string)>;

/// The pieces that some tasks emit, task after task. Its threads run a few megabytes ahead of the reader at most.
class PieceStream {
public:
    using Produce = std::function<void(std::size_t task, const Emit&)>;

    PieceStream(std::size_t count, unsigned threads, Produce produce);
    PieceStream(const PieceStream&) = delete;
    PieceStream& operator=(const PieceStream&) = delete;
    /// Ends each running task at its next piece.
    ~PieceStream();

    /// Nothing after the last. Throws what a task threw, after that task's pieces.
    [[nodiscard]] std::optional<std::string> next();

private:
    struct Task {
        std::deque<std::string> pieces;
        bool done = false;
        std::exception_ptr failure;
    };

    void run_tasks();
    void hold(std::size_t task, std::string piece);
    void stop();

    std::size_t count_;
    Produce produce_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Task> started_;  // from `first_` on
    std::size_t first_ = 0;
    std::size_t held_bytes_ = 0;
    bool stopped_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace mpindex::batch
