#include "comm/exchange.hpp"

#include <fmt/core.h>

#include <boost/filesystem/exception.hpp>
#include <climits>
#include <filesystem>
#include <thread>
#include <typeinfo>

#include "base/host.hpp"
#include "comm/relay.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::size_t bulk_bytes = 2048;

/// Unwinds the work of a rank when the cause lies elsewhere.
struct Stopped {};

/// The error in flight, as a letter for its type and then its message.
std::string describe_failure(const Communicator& ranks) {
    const std::string where =
        ranks.state().uses_mpi() ? fmt::format(" (rank {} on {})", ranks.rank(), host_name()) : "";
    try {
        throw;
    } catch (const Cancelled&) {
        return "S";
    } catch (const UsageError& error) {
        return fmt::format("U{}", error.what());
    } catch (const CorruptFile& error) {
        return fmt::format("C{}{}", error.what(), where);
    } catch (const IoError& error) {
        return fmt::format("I{}{}", error.what(), where);
    } catch (const std::bad_alloc&) {
        return fmt::format("Ethe system has no memory left; lower --memory or start fewer ranks on a host{}", where);
    } catch (const std::exception& error) {
        return fmt::format("E{}{}", error.what(), where);
    } catch (...) {
        return fmt::format("Ea callback threw an exception{}", where);
    }
}

/// Whether the exception in flight is of a type that mpindex's own failures have, and so says no more than its message.
bool is_plain_failure() {
    try {
        throw;
    } catch (const std::exception& error) {
        const std::type_info& type = typeid(error);
        return type == typeid(Error) || type == typeid(UsageError) || type == typeid(IoError) ||
               type == typeid(CorruptFile) || type == typeid(MemoryTooSmall) || type == typeid(std::bad_alloc) ||
               type == typeid(fs::filesystem_error) || type == typeid(std::filesystem::filesystem_error);
    } catch (...) {
        return false;
    }
}

[[noreturn]] void throw_failure(const std::string& failure) {
    if (failure[0] == 'S') throw Cancelled();
    const std::string message = failure.substr(1);
    if (failure[0] == 'U') throw UsageError(message);
    if (failure[0] == 'C') throw CorruptFile(message);
    if (failure[0] == 'I') throw IoError(message);
    throw Error(message);
}

}  // namespace

Exchange::Exchange(const Communicator& ranks, std::uint64_t buffer_bytes)
    : ranks_(ranks),
      buffer_bytes_(buffer_bytes),
      transport_(ranks.state().uses_mpi() ? mpi_transport(ranks.state(), buffer_bytes)
                                          : thread_transport(ranks.state())) {}

void Exchange::post(Envelope envelope) {
    {
        const std::lock_guard lock(mutex_);
        leaving_bytes_ += envelope.bytes.size();
        outbox_.push_back(std::move(envelope));
    }
    ranks_.state().doorbell.ring();
}

void Exchange::send(int to, Bytes message) {
    if (message.size() > INT_MAX) throw Error("a message between ranks would pass 2 GiB; raise --partitions");
    const Lane lane = message.size() > bulk_bytes ? Lane::bulk : Lane::small;
    post({to, lane, std::move(message)});
}

void Exchange::signal(int to, Signal what, std::string_view failure) {
    Envelope envelope{to, Lane::control, {}};
    envelope.bytes.push_back(static_cast<char>(what));
    envelope.bytes.append(failure);
    post(std::move(envelope));
}

void Exchange::signal_all(Signal what) {
    for (int rank = 0; rank < ranks_.size(); ++rank) signal(rank, what, failure_);
}

void Exchange::wait_for_room() {
    wait_until([&] { return leaving_bytes_ <= buffer_bytes_; });
}

void Exchange::update(const std::function<void()>& change) {
    {
        const std::lock_guard lock(mutex_);
        change();
    }
    changed_.notify_all();
}

void Exchange::wait_until(const std::function<bool()>& ready) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopped_ || ready(); });
    check();
}

void Exchange::check() const {
    if (stopped_) throw Stopped();
}

void Exchange::stop() {
    update([&] { stopped_ = true; });
}

void Exchange::guard(const std::function<void()>& action) {
    try {
        action();
    } catch (const Stopped&) {
        return;
    } catch (...) {
        const std::string failure = describe_failure(ranks_);
        update([&] {
            if (own_failure_.empty()) own_failure_ = failure;
            if (!callers_exception_ && !is_plain_failure()) callers_exception_ = std::current_exception();
            stopped_ = true;
        });
        signal(0, Signal::failed, failure);
    }
}

void Exchange::obey(std::string_view message) {
    const auto what = static_cast<Signal>(message[0]);
    const std::string_view failure = message.substr(1);
    if (what == Signal::stop) {
        stop();
    } else if (what == Signal::close) {
        failure_ = failure;
        closed_ = true;
    } else if (ranks_ended_ < ranks_.size()) {
        if (failure_.empty() && !failure.empty()) {
            failure_ = failure;
            signal_all(Signal::stop);
        }
        if (what == Signal::ended && ++ranks_ended_ == ranks_.size()) signal_all(Signal::close);
    }
}

void Exchange::deliver(Envelope envelope, const Receiver& receive) {
    if (envelope.lane == Lane::control) {
        obey(envelope.bytes.view());
    } else if (!stopped_ && !closed_) {
        guard([&] { receive(envelope.peer, std::move(envelope.bytes)); });
    }
}

bool Exchange::move_messages(const Receiver& receive) {
    std::vector<Envelope> posted;
    {
        const std::lock_guard lock(mutex_);
        posted.swap(outbox_);
    }
    std::uint64_t gone = 0;
    const bool was_closed = closed_;
    for (Envelope& envelope : posted) {
        if (was_closed) break;
        if (envelope.peer == ranks_.rank()) {
            gone += envelope.bytes.size();
            deliver(std::move(envelope), receive);
        } else {
            bytes_sent_ += envelope.bytes.size();
            transport_->send(std::move(envelope));
        }
    }
    const bool received = transport_->receive([&](Envelope envelope) {
        bytes_received_ += envelope.bytes.size();
        deliver(std::move(envelope), receive);
    });
    gone += transport_->finish_sends();
    if (gone > 0) update([&] { leaving_bytes_ -= gone; });
    return received || gone > 0 || !posted.empty();
}

void Exchange::end_work() {
    std::string failure;
    update([&] { failure = own_failure_; });
    signal(0, Signal::ended, failure);
}

void Exchange::run(const Receiver& receive, const std::function<void()>& work) {
    Communicator::State& rank = ranks_.state();
    std::jthread worker;
    guard([&] {
        worker = std::jthread([&] {
            guard(work);
            end_work();
        });
    });
    if (!worker.joinable()) end_work();
    // Under MPI this is the calling thread.
    Relay* const relay = rank.uses_mpi() ? rank.relay : nullptr;
    for (auto last_event = std::chrono::steady_clock::now();;) {
        const bool moved = move_messages(receive);
        if (closed_ && transport_->try_close()) break;
        const auto now = std::chrono::steady_clock::now();
        if ((relay != nullptr && relay->serve()) || moved) {
            last_event = now;
        } else {
            rank.doorbell.wait(transport_->patience(now - last_event));
        }
    }
    if (worker.joinable()) worker.join();
    rank.failure_is_shared = !failure_.empty();
    if (failure_.empty()) return;
    std::exception_ptr own;
    update([&] { own = callers_exception_; });
    if (own) std::rethrow_exception(own);
    throw_failure(failure_);
}

}  // namespace mpindex
