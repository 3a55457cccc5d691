#pragma once

#include <atomic>
#include <vector>

#include "index/segment_file.hpp"

namespace mpindex {

/// The segments of one slice, each opened when it is first asked for. Any number of threads may ask.
class SliceSegments {
public:
    /// `info` must outlive it.
    SliceSegments(const FilePlace& index, const SliceInfo& info)
        : folder_(index / info.name()), info_(info), open_(info.segments.size()) {}
    SliceSegments(const SliceSegments&) = delete;
    SliceSegments& operator=(const SliceSegments&) = delete;
    ~SliceSegments();

    [[nodiscard]] const FilePlace& folder() const { return folder_; }
    [[nodiscard]] std::size_t size() const { return open_.size(); }

    /// It lasts as long as this does, and so do its bytes. Throws CorruptFile and IoError.
    [[nodiscard]] const SegmentFile& operator[](std::size_t range) const {
        const SegmentFile* const segment = open_[range].load(std::memory_order_acquire);
        if (segment == nullptr) return open(range);
        segment->confirm();
        return *segment;
    }

    void release_pages() const;

private:
    [[nodiscard]] const SegmentFile& open(std::size_t range) const;

    FilePlace folder_;
    const SliceInfo& info_;
    mutable std::vector<std::atomic<const SegmentFile*>> open_;  // owned
};

}  // namespace mpindex
