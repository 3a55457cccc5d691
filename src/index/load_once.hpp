#pragma once

#include <atomic>
#include <mutex>

#include "index/mapped_file.hpp"

namespace mpindex {

/// Like std::call_once, which some C++ libraries cannot unwind through. `load` may read mapped files.
template <class Load>
void load_once(std::mutex& mutex, std::atomic<bool>& loaded, Load load) {
    if (loaded.load(std::memory_order_acquire)) [[likely]] {
        return;
    }
    const std::scoped_lock lock(mutex);
    if (!loaded) trapped(load);
    loaded = true;
}

}  // namespace mpindex
