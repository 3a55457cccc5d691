#pragma once

#include "pipeline/mailbox.hpp"
#include "pipeline/parser.hpp"
#include "pipeline/stream_splitter.hpp"

namespace mpindex {

/// A rank's working thread: it parses splits, reads streams and merges ranges, as the messages say.
class Worker {
public:
    Worker(Job& job, const AddOptions& options, std::uint64_t split_bytes, Exchange& exchange, Mailbox& mail,
           Background& disk);

    /// Returns when the master says that every slice is written.
    void run();

private:
    void do_chores();
    void ask_for_more(std::uint64_t ended_stream);
    void parse_units(const ParseUnits& order);
    void parse_forwarded(Position begin);
    void read_stream(ReadStream order);
    void parse_own_split(StreamSplitter& stream, std::uint64_t unit);
    [[nodiscard]] bool serve_helper(StreamSplitter& stream, std::uint64_t unit);
    void end_stream(std::uint64_t unit);
    void finish_split(const SplitBounds& bounds, bool wants_more, std::uint64_t ended_stream = no_unit);

    Job& job_;
    const RecordSource& records_;
    std::uint64_t split_bytes_;
    Exchange& exchange_;
    Mailbox& mail_;
    Background& disk_;
    Parser parser_;
    std::deque<Grain> grains_;           // kept for their memory
    std::optional<Ready> unsent_ready_;  // until the waiting merges are done
    bool has_stopped_job_ = false;
};

}  // namespace mpindex
