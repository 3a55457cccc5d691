#include "pipeline/stream_splitter.hpp"

namespace mpindex {

StreamSplitter::StreamSplitter(const ReadStream& order, std::uint64_t memory_limit, std::uint64_t split_bytes,
                               const std::function<void()>& checkpoint)
    : order_(order),
      split_bytes_(split_bytes),
      reader_(order_.unit, memory_limit),
      bounds_{order.slice, order.begin},
      position_(order.begin) {
    for (std::uint64_t grain = 0; grain <= order.begin.grain; ++grain) {
        checkpoint();
        read_ahead();
    }
}

void StreamSplitter::read_ahead() {
    has_ahead_ = reader_.next(ahead_);
    if (!has_ahead_) ahead_ = {};
}

ForwardedGrain StreamSplitter::next(Grain& grain) {
    std::swap(grain, ahead_);
    if (has_ahead_) read_ahead();
    ended_ = !has_ahead_;
    in_split_ += grain.bytes.size();
    in_slice_ += grain.bytes.size();

    ForwardedGrain label{bounds_, position_};
    position_ = ended_ ? Position{position_.unit + 1, 0} : Position{position_.unit, position_.grain + 1};
    const bool fills_slice = order_.slice_bytes > 0 && in_slice_ >= order_.slice_bytes;
    label.is_last = ended_ || fills_slice || in_split_ >= split_bytes_;
    if (!label.is_last) return label;

    label.bounds.end = position_;
    label.bounds.ends_slice = ended_ ? order_.ends_slice : fills_slice;
    label.bounds.disk_bytes = reader_.disk_bytes_read() - disk_bytes_counted_;
    disk_bytes_counted_ += label.bounds.disk_bytes;
    bounds_ = {fills_slice ? bounds_.slice.followed_at(position_) : bounds_.slice, position_};
    in_split_ = 0;
    if (fills_slice) in_slice_ = 0;
    return label;
}

}  // namespace mpindex
