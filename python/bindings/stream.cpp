#include "stream.hpp"

#include <chrono>
#include <utility>

#include "call.hpp"

namespace mpindex::python {
namespace {

constexpr std::size_t batch_bytes = 256 << 10;
constexpr std::size_t item_bytes = 64;

}  // namespace

void Stream::Sink::put(Item item, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return bytes_ < batch_bytes || is_stopped_; });
    check();
    items_.push_back(std::move(item));
    bytes_ += bytes + item_bytes;
    if (bytes_ >= batch_bytes) changed_.notify_all();
}

void Stream::Sink::check() const {
    if (is_stopped_) throw Cancelled();
}

Stream::Stream(std::function<void(Sink&)> walk) {
    sink_->thread_ = std::jthread([&sink = *sink_, walk = std::move(walk)] {
        std::exception_ptr failure;
        try {
            walk(sink);
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(sink.mutex_);
        sink.failure_ = failure;
        sink.is_done_ = true;
        sink.changed_.notify_all();
    });
}

Stream::~Stream() {
    // A forked child has no such thread to wait for.
    if (::getpid() != process_) {
        [[maybe_unused]] const Sink* const abandoned = sink_.release();
        return;
    }
    const std::scoped_lock lock(sink_->mutex_);
    sink_->is_stopped_ = true;
    sink_->changed_.notify_all();
}

py::list Stream::next() {
    if (::getpid() != process_) throw Error("this iterator was started before the process forked; start another");
    Sink& sink = *sink_;
    std::vector<Item> items;
    Call call;
    call.run([&] {
        for (const auto look_for_signals = call.checkpoint();; look_for_signals()) {
            std::unique_lock lock(sink.mutex_);
            sink.changed_.wait_for(lock, std::chrono::milliseconds(50),
                                   [&] { return sink.is_done_ || sink.bytes_ >= batch_bytes; });
            if (sink.items_.empty() && !sink.is_done_) continue;
            if (sink.items_.empty() && sink.failure_) std::rethrow_exception(sink.failure_);
            items.swap(sink.items_);
            sink.bytes_ = 0;
            return sink.changed_.notify_all();
        }
    });
    py::list batch;
    for (Item& item : items) batch.append(item());
    return batch;
}

}  // namespace mpindex::python
