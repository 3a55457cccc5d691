#include "comm/task_farm.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "comm/exchange.hpp"

namespace mpindex {
namespace {

/// Every message here is a number and some bytes.
Bytes numbered(std::uint64_t number, std::string_view bytes = {}) {
    Bytes message;
    message.reserve(sizeof number + bytes.size());
    message.append(bytes_of(number));
    message.append(bytes);
    return message;
}

std::uint64_t number_of(const Bytes& message) {
    return load<std::uint64_t>(message.data());
}

std::string text_of(const Bytes& message) {
    return std::string(message.view().substr(sizeof(std::uint64_t)));
}

/// Set in the number of a message to the master.
constexpr std::uint64_t reply_bit = std::uint64_t{1} << 63;
constexpr std::uint64_t no_more_tasks = reply_bit - 1;

/// The master's side of `share_tasks`.
class Foreman {
public:
    using Collect = std::function<void(std::uint64_t, std::string)>;

    Foreman(Exchange& exchange, int ranks, int workers, std::uint64_t count, const Collect& collect)
        : exchange_(exchange), ranks_(ranks), count_(count), collect_(collect) {
        // Where there are plenty, each rank holds a second task, so that it never waits for an answer.
        const int held = count >= 4 * static_cast<std::uint64_t>(workers) ? 2 : 1;
        for (int i = 0; i < held * workers; ++i) free_ranks_.push_back(i % workers);
        hand_out();
    }

    void take(int from, std::uint64_t task, std::string result) {
        waiting_bytes_ += result.size();
        waiting_[task] = std::move(result);
        free_ranks_.push_back(from);
        while (!waiting_.empty() && waiting_.begin()->first == collected_) {
            std::string next = std::move(waiting_.extract(waiting_.begin()).mapped());
            waiting_bytes_ -= next.size();
            collect_(collected_++, std::move(next));
        }
        hand_out();
    }

private:
    void hand_out() {
        constexpr std::uint64_t max_waiting_bytes = std::uint64_t{16} << 20;
        for (; next_ < count_ && !free_ranks_.empty() && waiting_bytes_ < max_waiting_bytes; free_ranks_.pop_front()) {
            exchange_.send(free_ranks_.front(), numbered(next_++));
        }
        if (collected_ < count_) return;
        for (int rank = 0; rank < ranks_; ++rank) exchange_.send(rank, numbered(no_more_tasks));
    }

    Exchange& exchange_;
    int ranks_;
    std::uint64_t count_;
    const Collect& collect_;
    std::uint64_t next_ = 0;
    std::uint64_t collected_ = 0;
    std::deque<int> free_ranks_;
    std::map<std::uint64_t, std::string> waiting_;
    std::uint64_t waiting_bytes_ = 0;
};

}  // namespace

void run_together(const Communicator& ranks, const std::function<void()>& job) {
    ranks.state().failure_is_shared = false;
    std::exception_ptr failure;
    try {
        job();
    } catch (...) {
        if (ranks.size() == 1 || ranks.state().failure_is_shared) throw;
        failure = std::current_exception();
    }
    if (ranks.size() == 1) return;
    // A rank that failed joins whichever phase the others enter next, and stops it.
    Exchange(ranks).run([](int, Bytes) {},
                        [&] {
                            if (failure) std::rethrow_exception(failure);
                        });
}

std::string consult(const Communicator& ranks, const std::function<std::string()>& report,
                    const std::function<std::string(const std::vector<std::string>&)>& decide) {
    if (ranks.size() == 1) return decide({report()});
    Exchange exchange(ranks);
    std::vector<std::string> reports(ranks.is_master() ? static_cast<std::size_t>(ranks.size()) : 0);
    std::size_t reported = 0;
    std::optional<std::string> decision;
    const auto receive = [&](int from, const Bytes& message) {
        exchange.update([&] {
            if (number_of(message) == reply_bit) {
                reports[static_cast<std::size_t>(from)] = text_of(message);
                ++reported;
            } else {
                decision = text_of(message);
            }
        });
    };
    exchange.run(receive, [&] {
        exchange.send(0, numbered(reply_bit, report()));
        if (ranks.is_master()) {
            exchange.wait_until([&] { return reported == reports.size(); });
            const std::string result = decide(reports);
            for (int rank = 0; rank < ranks.size(); ++rank) {
                exchange.wait_for_room();
                exchange.send(rank, numbered(0, result));
            }
        }
        exchange.wait_until([&] { return decision.has_value(); });
    });
    return decision.value_or("");
}

std::string on_master(const Communicator& ranks, const std::function<std::string()>& decide) {
    return consult(ranks, [] { return std::string(); }, [&](const std::vector<std::string>&) { return decide(); });
}

void share_tasks(const Communicator& ranks, std::uint64_t count, const std::function<std::string(std::uint64_t)>& work,
                 const std::function<void(std::uint64_t, std::string)>& collect, int most_ranks) {
    if (ranks.size() == 1) {
        for (std::uint64_t task = 0; task < count; ++task) collect(task, work(task));
        return;
    }
    Exchange exchange(ranks);
    std::optional<Foreman> foreman;
    if (ranks.is_master()) foreman.emplace(exchange, ranks.size(), std::min(ranks.size(), most_ranks), count, collect);
    std::deque<std::uint64_t> tasks;
    const auto receive = [&](int from, const Bytes& message) {
        const std::uint64_t number = number_of(message);
        if (foreman && (number & reply_bit) != 0) {
            foreman->take(from, number & ~reply_bit, text_of(message));
        } else {
            exchange.update([&] { tasks.push_back(number); });
        }
    };
    exchange.run(receive, [&] {
        for (std::uint64_t task = 0;;) {
            exchange.wait_until([&] {
                if (tasks.empty()) return false;
                task = tasks.front();
                tasks.pop_front();
                return true;
            });
            if (task == no_more_tasks) return;
            exchange.send(0, numbered(task | reply_bit, work(task)));
        }
    });
}

}  // namespace mpindex
