#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "base/buffer.hpp"

namespace mpindex {

/// Sorts stably by the low `bytes` bytes of `key(item)`, using `space` as scratch.
template <std::size_t bytes, class T, class Key>
void radix_sort(std::span<T> items, Buffer<T>& space, Key key) {
    if (items.size() <= 24) {
        for (std::size_t i = 1; i < items.size(); ++i) {
            const T item = items[i];
            std::size_t at = i;
            for (; at > 0 && key(items[at - 1]) > key(item); --at) items[at] = items[at - 1];
            items[at] = item;
        }
        return;
    }
    std::array<std::array<std::uint32_t, 256>, bytes> places{};
    for (const T& item : items) {
        const std::uint64_t value = key(item);
        for (std::size_t byte = 0; byte < bytes; ++byte) ++places[byte][value >> 8 * byte & 0xFF];
    }
    space.clear();
    space.reserve(items.size());
    T* from = items.data();
    T* to = space.data();
    for (std::size_t byte = 0; byte < bytes; ++byte) {
        auto& place = places[byte];
        if (place[key(*from) >> 8 * byte & 0xFF] == items.size()) continue;
        std::array<std::uint32_t, 256> ends;
        std::uint32_t next = 0;
        for (std::size_t value = 0; value < ends.size(); ++value)
            ends[value] = next += std::exchange(place[value], next);
        // From both ends at once, since each item waits for the last one that had its byte.
        const T* first = from;
        for (const T* last = from + items.size() - 1; first < last; ++first, --last) {
            const T early = *first;
            const T late = *last;
            to[place[key(early) >> 8 * byte & 0xFF]++] = early;
            to[--ends[key(late) >> 8 * byte & 0xFF]] = late;
        }
        if (items.size() % 2 != 0) to[place[key(*first) >> 8 * byte & 0xFF]] = *first;
        std::swap(from, to);
    }
    if (from != items.data()) std::copy_n(from, items.size(), items.data());
}

}  // namespace mpindex
