#include "base/spill_buffer.hpp"

namespace mpindex {

void SpillBuffer::spill() {
    if (!file_) file_ = File::scratch(policy_.folder);
    file_->write(tail_.view());
    spilled_ += tail_.size();
    tail_.clear();
}

void SpillBuffer::drain(const std::function<void(std::string_view)>& consume) {
    if (file_) {
        Bytes piece;
        for (std::uint64_t offset = 0; offset < spilled_; offset += piece.size()) {
            piece.resize(std::min<std::uint64_t>(spilled_ - offset, std::size_t{256} << 10));
            file_->read_exactly(offset, piece);
            consume(piece.view());
        }
    }
    consume(tail_.view());
    tail_.clear();
    file_.reset();
    spilled_ = 0;
}

}  // namespace mpindex
