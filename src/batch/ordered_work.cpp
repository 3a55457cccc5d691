#include "batch/ordered_work.hpp"

#include <algorithm>
#include <utility>

#include "mpindex/error.hpp"

namespace mpindex::batch {
namespace {

class OrderedWork {
public:
    OrderedWork(std::size_t count, unsigned threads, const std::function<Conclusion(std::size_t)>& work)
        : count_(count), work_(work), waiting_(std::min(count, lead_per_thread * threads)) {}

    void take_part() {
        std::unique_lock lock(mutex_);
        for (;;) {
            moved_on_.wait(lock, [&] { return started_ >= count_ || started_ < concluded_ + waiting_.size(); });
            if (started_ >= count_) return;
            const std::size_t task = started_++;
            lock.unlock();
            Conclusion conclusion = attempt(task);
            lock.lock();
            waiting_[task % waiting_.size()] = std::move(conclusion);
            if (task == concluded_) conclude(lock);
        }
    }

    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    /// How far the others may run ahead of a slow task.
    static constexpr std::size_t lead_per_thread = 64;

    Conclusion attempt(std::size_t task) const {
        try {
            return work_(task);
        } catch (...) {
            return [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
    }

    /// `concluded_` moves on only after each conclusion, so no other thread comes here meanwhile.
    void conclude(std::unique_lock<std::mutex>& lock) {
        while (!failure_ && waiting_[concluded_ % waiting_.size()]) {
            Conclusion conclusion = std::exchange(waiting_[concluded_ % waiting_.size()], nullptr);
            lock.unlock();
            try {
                std::exchange(conclusion, nullptr)();
                lock.lock();
                ++concluded_;
            } catch (...) {
                lock.lock();
                failure_ = std::current_exception();
                count_ = 0;
            }
            moved_on_.notify_all();
        }
    }

    std::size_t count_;
    const std::function<Conclusion(std::size_t)>& work_;
    std::mutex mutex_;
    std::condition_variable moved_on_;
    std::vector<Conclusion> waiting_;  // a ring
    std::size_t started_ = 0;
    std::size_t concluded_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void work_in_order(std::size_t count, unsigned threads, const std::function<Conclusion(std::size_t)>& work) {
    if (count <= 1 || threads <= 1) {
        for (std::size_t task = 0; task < count; ++task) work(task)();
        return;
    }
    OrderedWork shared(count, threads, work);
    {
        std::vector<std::jthread> others;
        while (others.size() + 1 < std::min<std::size_t>(threads, count))
            others.emplace_back([&] { shared.take_part(); });
        shared.take_part();
    }
    shared.rethrow_failure();
}

PieceStream::PieceStream(std::size_t count, unsigned threads, Produce produce)
    : count_(count), produce_(std::move(produce)) {
    try {
        while (threads_.size() < std::min<std::size_t>(threads, count)) threads_.emplace_back([this] { run_tasks(); });
    } catch (...) {
        stop();
        throw;
    }
}

PieceStream::~PieceStream() {
    stop();
}

void PieceStream::stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
}

void PieceStream::run_tasks() {
    std::unique_lock lock(mutex_);
    while (!stopped_ && first_ + started_.size() < count_) {
        const std::size_t number = first_ + started_.size();
        Task& task = started_.emplace_back();
        lock.unlock();
        std::exception_ptr failure;
        try {
            produce_(number, [&](std::string piece) { hold(number, std::move(piece)); });
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        task.done = true;
        task.failure = failure;
        changed_.notify_all();
    }
}

void PieceStream::hold(std::size_t task, std::string piece) {
    constexpr std::size_t most_held_bytes = std::size_t{8} << 20;
    // The task that is being read must go on even if later ones have taken all the room.
    constexpr std::size_t spare_pieces = 4;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
        return stopped_ || held_bytes_ < most_held_bytes ||
               (task == first_ && started_[0].pieces.size() < spare_pieces);
    });
    if (stopped_) throw Cancelled();
    held_bytes_ += piece.capacity();
    started_[task - first_].pieces.push_back(std::move(piece));
    changed_.notify_all();
}

std::optional<std::string> PieceStream::next() {
    std::unique_lock lock(mutex_);
    for (; first_ < count_; ++first_, started_.pop_front()) {
        changed_.notify_all();
        changed_.wait(lock, [&] { return !started_.empty() && (started_[0].done || !started_[0].pieces.empty()); });
        Task& task = started_[0];
        if (!task.pieces.empty()) {
            std::string piece = std::move(task.pieces.front());
            task.pieces.pop_front();
            held_bytes_ -= piece.capacity();
            changed_.notify_all();
            return piece;
        }
        if (task.failure) std::rethrow_exception(task.failure);
    }
    return std::nullopt;
}

}  // namespace mpindex::batch
