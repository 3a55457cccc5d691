#include "invert/blob.hpp"

namespace mpindex {
namespace {

/// Blobs share chunks of whole huge pages, which are far cheaper to fault in and never fragment the heap.
constexpr std::size_t chunk_bytes = (std::size_t{4} << 20) - buffer_padding;
constexpr std::uint64_t max_groups = 32;

}  // namespace

Blob Blob::part(std::uint64_t begin, std::uint64_t bytes) const {
    if (file) return {nullptr, file, offset + begin, bytes};
    return {{memory, memory.get() + begin}, nullptr, 0, bytes};
}

Blob Blob::loaded() const {
    if (!file) return *this;
    const auto bytes = std::make_shared<Bytes>(size);
    file->read_exactly(offset, *bytes);
    return {{bytes, bytes->data()}, nullptr, 0, size};
}

// Chunks that are not full yet take an eighth of the budget at most.
BlobStore::BlobStore(std::uint64_t memory_bytes, fs::path scratch)
    : memory_bytes_(memory_bytes),
      scratch_(std::move(scratch)),
      chunks_(std::clamp<std::uint64_t>(memory_bytes / 8 / chunk_bytes, 1, max_groups)) {}

Blob BlobStore::keep(std::string_view bytes, std::size_t group) {
    std::weak_ptr<Bytes>& open = chunks_[group % chunks_.size()];
    std::shared_ptr<Bytes> chunk = open.lock();
    if (!chunk || chunk->size() + bytes.size() > chunk->capacity()) {
        const std::size_t capacity = std::max(chunk_bytes, bytes.size());
        if (*held_bytes_ + capacity > memory_bytes_) return spill(bytes);
        *held_bytes_ += capacity;
        chunk.reset(new Bytes, [held = held_bytes_, capacity](Bytes* dropped) {
            delete dropped;
            *held -= capacity;
        });
        chunk->reserve(capacity);
        open = chunk;
    }
    const char* const start = chunk->end();
    chunk->append(bytes);
    return {{std::move(chunk), start}, nullptr, 0, bytes.size()};
}

Blob BlobStore::spill(std::string_view bytes) {
    // A file is freed with its last blob, so start another now and then; less often as they add up, to stay few.
    if (!file_ || file_bytes_ > std::max(std::uint64_t{1} << 30, spilled_bytes_ / 16)) {
        file_ = std::make_shared<File>(File::scratch(scratch_));
        file_bytes_ = 0;
    }
    file_->write(bytes);
    spilled_bytes_ += bytes.size();
    file_bytes_ += bytes.size();
    return {nullptr, file_, file_bytes_ - bytes.size(), bytes.size()};
}

BlobReader::BlobReader(Blob blob, std::size_t window_bytes) : blob_(std::move(blob)), window_bytes_(window_bytes) {
    if (blob_.file) {
        unread_ = blob_.size;
    } else {
        at_ = blob_.memory.get();
        end_ = at_ + blob_.size;
    }
}

void BlobReader::refill(std::size_t bytes) {
    const auto kept = static_cast<std::size_t>(end_ - at_);
    const std::size_t more = std::min<std::uint64_t>(unread_, std::max(bytes, window_bytes_) - kept);
    window_.set_end(std::copy(at_, end_, window_.begin()));
    window_.reserve(kept + more);
    window_.resize(kept + more);
    blob_.file->read_exactly(blob_.offset + blob_.size - unread_, {window_.data() + kept, more});
    unread_ -= more;
    at_ = window_.begin();
    end_ = window_.end();
}

}  // namespace mpindex
