#include "base/overlap.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace mpindex {

void overlap_waits(std::size_t count, const std::function<void(std::size_t)>& call) {
    using namespace std::chrono_literals;
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::map<std::size_t, std::exception_ptr> errors;
    const auto call_next = [&] {
        const std::size_t i = next++;
        try {
            if (i < count) call(i);
        } catch (...) {
            const std::lock_guard lock(mutex);
            errors[i] = std::current_exception();
        }
        return i + 1 < count;
    };

    // A local disk's cache answers faster than a thread starts, so threads join in only while calls are slow.
    std::vector<std::jthread> threads;
    const auto start = std::chrono::steady_clock::now();
    for (int made = 1; call_next(); ++made) {
        if (!threads.empty() || std::chrono::steady_clock::now() - start < made * 100us) continue;
        while (threads.size() + 1 < std::min(overlapped_calls, count)) {
            threads.emplace_back([&] {
                while (call_next()) {
                }
            });
        }
    }
    threads.clear();
    if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
}

}  // namespace mpindex
