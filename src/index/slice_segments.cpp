#include "index/slice_segments.hpp"

#include <memory>

namespace mpindex {

SliceSegments::~SliceSegments() {
    for (const SegmentFile* segment : open_) delete segment;
}

const SegmentFile& SliceSegments::open(std::size_t range) const {
    auto segment = std::make_unique<const SegmentFile>(folder_ / segment_name(static_cast<std::uint32_t>(range)),
                                                       info_.segments[range]);
    const SegmentFile* of_another_thread = nullptr;
    return open_[range].compare_exchange_strong(of_another_thread, segment.get()) ? *segment.release()
                                                                                  : *of_another_thread;
}

void SliceSegments::release_pages() const {
    for (const SegmentFile* segment : open_) {
        if (segment != nullptr) segment->release_pages();
    }
}

}  // namespace mpindex
