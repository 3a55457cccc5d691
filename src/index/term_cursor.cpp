#include "index/term_cursor.hpp"

#include "codec/bit_packing.hpp"
#include "codec/front_coding.hpp"

namespace mpindex {

std::uint32_t TermInfo::skips() const {
    return documents < block_size ? 0 : static_cast<std::uint32_t>((documents + block_size - 1) / block_size);
}

TermCursor::TermCursor(const SegmentFile& segment, PostingsLevel level)
    : info_{&segment, level},
      blocks_(segment.count<TermIndexEntry>(Section::term_index)),
      is_version_1_(segment.version() == 1) {
    term_.reserve(0);
}

void TermCursor::open_block(std::uint64_t block) {
    const SegmentFile& segment = *info_.segment;
    next_block_ = block + 1;
    const std::uint64_t begin = segment.at<TermIndexEntry>(Section::term_index, block).offset;
    const std::uint64_t end = next_block_ < blocks_
                                  ? segment.at<TermIndexEntry>(Section::term_index, next_block_).offset
                                  : segment.size(Section::terms);
    at_ = segment.read(Section::terms, begin, end - begin);
    block_end_ = at_ + (end - begin);
    if (get_varint(at_) != 0) segment.fail("a block of terms belongs to an unknown field");
    info_ = {&segment, info_.level};
    info_.postings_offset = get_varint(at_);
    info_.skips_offset = get_varint(at_);
    info_.positions_offset = get_varint(at_);
}

inline void TermCursor::read_counts() {
    const auto first = static_cast<unsigned char>(*at_);
    const bool has_more = (first & more_counts_flag) != 0;
    if ((first & inline_lists_flag) == 0) {
        info_.documents = static_cast<std::uint32_t>(get_varint(at_) >> 2);
        info_.occurrences = info_.documents + get_varint_if(has_more, at_);
        info_.inline_lists = nullptr;
        return;
    }
    const char* at = at_ + 1;
    const std::uint64_t more = get_varint_if(has_more, at);
    info_.documents = (first >> 2 & 7) + 1;
    info_.occurrences = info_.documents + (more >> 4);
    info_.inline_lists = at;
    const std::uint64_t values = info_.documents + (info_.level == PostingsLevel::positions ? info_.occurrences : 0);
    at_ = at + values + (more % 16 << 3 | first >> 5);
}

void TermCursor::read_version_1_counts() {
    const std::uint64_t code = get_varint(at_);
    info_.documents = static_cast<std::uint32_t>(code >> 1);
    info_.occurrences = info_.documents + get_varint_if((code & 1) != 0, at_);
    info_.inline_lists = info_.occurrences <= max_inline_values ? get_string(at_).data() : nullptr;
    if (info_.level == PostingsLevel::docs) info_.occurrences = info_.documents;
}

bool TermCursor::next() {
    if (at_ == block_end_) {
        if (next_block_ == blocks_) return false;
        open_block(next_block_);
    }
    info_.postings_offset += std::exchange(info_.postings_bytes, 0);
    info_.positions_offset += std::exchange(info_.positions_bytes, 0);
    info_.skips_offset += info_.skips() * sizeof(SkipEntry);

    get_front_coded(at_, term_);
    if (is_version_1_) [[unlikely]] {
        read_version_1_counts();
    } else {
        read_counts();
    }
    if (info_.inline_lists != nullptr) return true;
    if (info_.documents >= block_size) {
        info_.impacts = load<Impacts>(at_);
        at_ += sizeof(Impacts);
    }
    info_.postings_bytes = get_varint(at_);
    if (info_.level == PostingsLevel::positions) info_.positions_bytes = get_varint(at_);
    return true;
}

bool TermCursor::seek(std::string_view wanted) {
    thread_local Bytes padded;
    padded.clear();
    padded.append(wanted);
    const std::string_view term = padded.view();
    const std::uint64_t prefix = sort_prefix(term);
    const auto prefix_of = [&](std::uint64_t block) {
        return info_.segment->at<TermIndexEntry>(Section::term_index, block).prefix;
    };
    const auto is_before_term = [&] {
        const std::size_t shared = shared_prefix(this->term(), term);
        if (shared == term.size() || shared == term_.size()) return shared < term.size();
        return static_cast<unsigned char>(term_[shared]) < static_cast<unsigned char>(term[shared]);
    };

    // The last block whose first eight bytes are not past the term's. Only where they are equal must terms be read.
    std::uint64_t block = 0;
    for (std::uint64_t left = blocks_; left > 1; left -= left / 2)
        block += prefix_of(block + left / 2) <= prefix ? left / 2 : 0;
    if (block > 0 && prefix_of(block) == prefix) {
        const auto starts_by_term = [&](std::uint64_t each) {
            if (prefix_of(each) < prefix) return true;
            open_block(each);
            return next() && this->term() <= term;
        };
        std::uint64_t step = 1;
        while (step < block && prefix_of(block - step) == prefix) step *= 4;
        block = first_not_before(block - std::min(step, block) + 1, block + 1, starts_by_term) - 1;
    }
    next_block_ = block;
    at_ = block_end_;
    while (next()) {
        if (!is_before_term()) return true;
    }
    return false;
}

}  // namespace mpindex
