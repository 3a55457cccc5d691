#pragma once

#include <array>
#include <atomic>
#include <memory>

namespace mpindex {

/// This thread's own T, for buffers that are costly to grow. When the thread ends, the next new one takes it over as
/// it is. No lock is held, so a fork finds none taken.
template <class T>
[[nodiscard]] T& thread_space() {
    static constinit std::array<std::atomic<T*>, 64> spares{};
    struct Loan {
        Loan() {
            for (auto spare = spares.begin(); spare != spares.end() && !space; ++spare)
                space.reset(spare->exchange(nullptr));
            if (!space) space = std::make_unique<T>();
        }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan() {
            for (auto spare = spares.begin(); spare != spares.end() && space; ++spare)
                space.reset(spare->exchange(space.release()));
        }

        std::unique_ptr<T> space;
    };
    thread_local const Loan loan;
    return *loan.space;
}

}  // namespace mpindex
