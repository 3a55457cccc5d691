#pragma once

#include <functional>
#include <optional>

#include "base/buffer.hpp"
#include "base/file.hpp"

namespace mpindex {

/// Where bytes go that do not fit in memory, and how many one buffer may hold before they do.
struct SpillPolicy {
    fs::path folder;
    std::size_t memory_bytes = std::size_t{64} << 20;
};

/// Bytes that are appended and later read back once, in bounded memory.
class SpillBuffer {
public:
    explicit SpillBuffer(SpillPolicy policy) : policy_(std::move(policy)) {}

    /// Append here, and call `settle` now and then.
    [[nodiscard]] Bytes& tail() { return tail_; }
    void settle() {
        // Half, since a growing buffer doubles.
        if (tail_.size() >= policy_.memory_bytes / 2) [[unlikely]] {
            spill();
        }
    }
    void append(std::string_view bytes) {
        tail_.append(bytes);
        settle();
    }

    [[nodiscard]] std::uint64_t size() const { return spilled_ + tail_.size(); }

    /// Hands all the bytes to `consume`, in pieces, and leaves the buffer empty.
    void drain(const std::function<void(std::string_view)>& consume);

private:
    void spill();

    SpillPolicy policy_;
    Bytes tail_;
    std::optional<File> file_;
    std::uint64_t spilled_ = 0;
};

}  // namespace mpindex
