#include "pipeline/record_feed.hpp"

namespace mpindex {

RecordFeed::RecordFeed(const RecordSource& source, Relay& relay) : source_(source), relay_(relay) {
    constexpr int batches_ahead = 4;
    for (int i = 0; i < batches_ahead; ++i) order(std::make_shared<Batch>());
}

RecordFeed::~RecordFeed() {
    shared_->has_ended = true;
}

void RecordFeed::order(std::shared_ptr<Batch> batch) {
    std::future<void> done = relay_.post([batch, shared = shared_, &source = source_] {
        // A batch stays empty while huge records wait.
        constexpr std::size_t most_waiting_bytes = 4 << 20;
        batch->writer.clear();
        if (shared->waiting_bytes > most_waiting_bytes) return;
        for (bool wants_more = !shared->has_ended; wants_more;) {
            const std::size_t before = batch->writer.lines().size();
            batch->has_more = source(batch->writer);
            if (!batch->has_more) shared->has_ended = true;
            // A source that gives nothing goes back through the job, which may have been cancelled.
            wants_more = !shared->has_ended && batch->writer.lines().size() > before && !batch->writer.is_full();
        }
        shared->waiting_bytes += batch->writer.lines().size();
    });
    orders_.push_back({std::move(batch), std::move(done)});
}

bool RecordFeed::next(RecordWriter& writer) {
    Order first = std::move(orders_.front());
    orders_.pop_front();
    first.done.get();
    std::swap(writer, first.batch->writer);
    shared_->waiting_bytes -= writer.lines().size();
    if (!first.batch->has_more) return false;
    // The memory of a huge record is not kept.
    constexpr std::size_t most_kept_bytes = 2 << 20;
    const bool was_huge = std::exchange(last_bytes_, writer.lines().size()) > most_kept_bytes;
    order(was_huge ? std::make_shared<Batch>() : std::move(first.batch));
    return true;
}

}  // namespace mpindex
