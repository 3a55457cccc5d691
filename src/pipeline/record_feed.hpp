#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "comm/relay.hpp"
#include "mpindex/records.hpp"

namespace mpindex {

/// Has the calling thread draw on a source of records, a few batches ahead of the thread that reads them.
class RecordFeed {
public:
    RecordFeed(const RecordSource& source, Relay& relay);
    RecordFeed(const RecordFeed&) = delete;
    RecordFeed& operator=(const RecordFeed&) = delete;
    ~RecordFeed();

    /// As a RecordSource does, with a writer that is empty.
    bool next(RecordWriter& writer);

private:
    /// Orders may outlive the feed.
    struct Shared {
        std::atomic<bool> has_ended = false;
        std::atomic<std::size_t> waiting_bytes = 0;
    };
    struct Batch {
        RecordWriter writer;
        bool has_more = true;
    };
    struct Order {
        std::shared_ptr<Batch> batch;
        std::future<void> done;
    };

    void order(std::shared_ptr<Batch> batch);

    const RecordSource& source_;
    Relay& relay_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
    std::deque<Order> orders_;
    std::size_t last_bytes_ = 0;  // of the batch that was taken last
};

}  // namespace mpindex
