#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "base/buffer.hpp"
#include "base/file.hpp"

namespace mpindex {

/// Bytes that wait in memory or in a scratch file, and keep that alive.
struct Blob {
    std::shared_ptr<const char> memory;  ///< padded
    std::shared_ptr<const File> file;
    std::uint64_t offset = 0;  ///< in the file
    std::uint64_t size = 0;

    [[nodiscard]] Blob part(std::uint64_t begin, std::uint64_t bytes) const;
    /// The same bytes, in memory.
    [[nodiscard]] Blob loaded() const;
};

/// Keeps blobs in memory while a budget lasts, and in scratch files after that. Space comes back as blobs are dropped.
/// Call `keep` from one thread; blobs may be used and dropped in any.
class BlobStore {
public:
    BlobStore(std::uint64_t memory_bytes, fs::path scratch);

    /// Where the budget allows, blobs of one `group` share their memory with no others, so it comes back with them.
    [[nodiscard]] Blob keep(std::string_view bytes, std::size_t group = 0);
    [[nodiscard]] std::uint64_t spilled_bytes() const { return spilled_bytes_; }

private:
    [[nodiscard]] Blob spill(std::string_view bytes);

    std::uint64_t memory_bytes_;
    fs::path scratch_;
    std::shared_ptr<std::atomic<std::uint64_t>> held_bytes_ = std::make_shared<std::atomic<std::uint64_t>>(0);
    std::vector<std::weak_ptr<Bytes>> chunks_;  // being filled, one for each group
    std::shared_ptr<File> file_;
    std::uint64_t file_bytes_ = 0;
    std::uint64_t spilled_bytes_ = 0;
};

/// Reads a blob from front to back, through a window if it is in a file.
class BlobReader {
public:
    BlobReader(Blob blob, std::size_t window_bytes);

    [[nodiscard]] bool done() const { return at_ == end_ && unread_ == 0; }
    /// Whether some of the blob is still only in its file.
    [[nodiscard]] bool has_unread() const { return unread_ > 0; }

    /// The place to read from, with `bytes` (or all that are left) after it, padded. Move it past what you read.
    [[nodiscard]] const char*& need(std::size_t bytes) {
        if (unread_ > 0 && static_cast<std::size_t>(end_ - at_) < bytes) [[unlikely]] {
            refill(bytes);
        }
        return at_;
    }

    /// Valid until the next call.
    [[nodiscard]] std::string_view take(std::size_t bytes) {
        const char*& at = need(bytes);
        at += bytes;
        return {at - bytes, bytes};
    }

    /// Takes bytes that have their size, in four bytes, before them.
    [[nodiscard]] std::string_view take_sized() {
        return take(load<std::uint32_t>(take(sizeof(std::uint32_t)).data()));
    }

private:
    void refill(std::size_t bytes);

    const char* at_ = nullptr;
    const char* end_ = nullptr;
    std::uint64_t unread_ = 0;
    Blob blob_;
    std::size_t window_bytes_;
    Bytes window_;
};

}  // namespace mpindex
