#include "index/postings_cursor.hpp"

#include <numeric>

#include "codec/patched_block.hpp"
#include "codec/varint.hpp"

namespace mpindex {

PostingsCursor::PostingsCursor(const TermInfo& term) : term_(term) {
    if (term.skips() > 0)
        skips_ = term.segment->read(Section::skips, term.skips_offset, term.skips() * sizeof(SkipEntry));
}

void PostingsCursor::load_block(std::uint32_t block) {
    const SkipEntry entry = skips_ != nullptr ? skip(block) : SkipEntry{};
    const std::uint32_t previous = block > 0 ? skip(block - 1).last_document : no_document;
    const std::uint64_t offset = std::uint64_t{entry.postings_offset} * 16;
    count_ = static_cast<std::uint32_t>(std::min(block_size, term_.documents - block * block_size));
    if (count_ == block_size) {
        const char* in = term_.segment->read(Section::postings, term_.postings_offset + offset,
                                             packed_bytes(entry.gap_width + entry.frequency_width));
        packed_frequencies_ = unpack_block(in, entry.gap_width, documents_.data());
        frequency_width_ = entry.frequency_width;
        gaps_to_documents(documents_.data(), previous);
    } else {
        load_tail(offset, previous);
    }
    std::fill(documents_.begin() + count_, documents_.end(), no_document);
    block_ = loaded_block_ = block;
    block_end_ = last_document(block) + 1;
    next_posting_ = 0;
    has_running_counts_ = false;
    position_offset_ = entry.first_position / block_size;
    position_index_ = entry.first_position % block_size;
}

bool PostingsCursor::gallop_to(std::uint32_t document) {
    if (skips_ == nullptr) {
        load();
        return document < block_end_;
    }
    const auto ends_before = [&](std::uint64_t block) {
        return last_document(static_cast<std::uint32_t>(block)) < document;
    };
    const std::uint32_t end = blocks();
    std::uint32_t low = block_ + (block_end_ > 0);
    std::uint32_t high = low;
    for (std::uint32_t step = 1; high < end && ends_before(high); step *= 2) {
        low = high + 1;
        high = std::min(end, high + step);
    }
    const auto found = static_cast<std::uint32_t>(first_not_before(low, high, ends_before));
    block_ = std::min(found, end - 1);
    block_end_ = last_document(block_) + 1;
    return found < end;
}

const std::uint8_t* PostingsCursor::table_places() const {
    // Stale entries only stand for documents that the block lacks, so the table is never cleared.
    thread_local std::array<std::uint8_t, place_table_size> places;
    std::uint8_t* const table = places.data();
    const std::uint32_t count = count_;
#pragma GCC unroll 8
    for (std::size_t place = 0; place < count; ++place) {
        table[documents_[place] % place_table_size] = static_cast<std::uint8_t>(place);
    }
    return table;
}

void PostingsCursor::load_tail(std::uint64_t offset, std::uint32_t previous) {
    const char* in =
        term_.inline_lists != nullptr
            ? term_.inline_lists
            : term_.segment->read(Section::postings, term_.postings_offset + offset, term_.postings_bytes - offset);
    const unsigned flag_bits = term_.level == PostingsLevel::docs ? 0 : 1;
    for (std::uint32_t i = 0; i < count_; ++i) {
        const std::uint64_t code = get_varint(in);
        previous += static_cast<std::uint32_t>(code >> flag_bits) + 1;
        documents_[i] = previous;
        frequencies_[i] = 1 + ((code & flag_bits) != 0 ? get_varint32(in) : 0);
    }
    packed_frequencies_ = nullptr;
    if (term_.inline_lists != nullptr) inline_positions_ = in;
}

void PostingsCursor::unpack_frequencies() {
    unpack_block(std::exchange(packed_frequencies_, nullptr), frequency_width_, frequencies_.data());
    for (std::uint32_t& frequency : frequencies_) ++frequency;
}

void PostingsCursor::load_positions_block() {
    const auto read = [&](std::uint64_t bytes) {
        return term_.segment->read(Section::positions, term_.positions_offset + position_offset_, bytes);
    };
    for (; position_index_ >= block_size; position_index_ -= block_size)
        position_offset_ += patched_block_bytes(read(2));
    if (position_offset_ == loaded_position_offset_) return;

    const bool has_blocks = term_.occurrences >= block_size;
    if (has_blocks && *read(1) != positions_tail_mark) {
        get_patched_block(read(patched_block_bytes(read(2))), position_gaps_.data());
    } else {
        const char* in = inline_positions_ != nullptr ? inline_positions_
                                                      : read(term_.positions_bytes - position_offset_) + has_blocks;
        for (std::size_t i = 0; i < term_.occurrences % block_size; ++i) position_gaps_[i] = get_varint32(in);
    }
    loaded_position_offset_ = position_offset_;
}

void PostingsCursor::read_gaps(std::size_t count, std::uint32_t* gaps) {
    while (count > 0) {
        if (position_index_ >= block_size || position_offset_ != loaded_position_offset_) load_positions_block();
        const std::size_t some = std::min<std::size_t>(count, block_size - position_index_);
        gaps = std::copy_n(&position_gaps_[position_index_], some, gaps);
        position_index_ += some;
        count -= some;
    }
}

void PostingsCursor::prefetch_positions() const {
    if (skips_ == nullptr) return;
    const std::uint64_t offset = term_.positions_offset + skip(block_).first_position / block_size;
    const char* const start = term_.segment->read(Section::positions, offset, 0);
    for (std::size_t ahead = 0; ahead < 320; ahead += 64) __builtin_prefetch(start + ahead);
}

std::uint32_t PostingsCursor::first_pass_to(std::uint32_t index) {
    constexpr unsigned widest_summable = 24;
    if (packed_frequencies_ != nullptr && frequency_width_ <= widest_summable) {
        running_counts_[0] = 0;
        unpack_block(packed_frequencies_, frequency_width_, &running_counts_[1]);
        gaps_to_documents(&running_counts_[1], 0);
        has_running_counts_ = true;
        return pass_to(index);
    }
    const std::uint32_t* const counts = frequencies();
    position_index_ =
        std::accumulate(counts + std::exchange(next_posting_, index + 1), counts + index, position_index_);
    return counts[index];
}

std::span<const std::uint32_t> PostingsCursor::many_positions(std::size_t frequency) {
    positions_.resize(frequency + 8 + position_padding);
    std::uint32_t* const positions = positions_.data();
    Lanes carry{};
    for (std::size_t done = 0;; carry = Lanes{} + positions[done - 1]) {
        if (position_index_ >= block_size || position_offset_ != loaded_position_offset_) load_positions_block();
        const std::size_t count = std::min<std::size_t>(frequency - done, block_size - position_index_);
        const std::uint32_t* const gaps = &position_gaps_[position_index_];
        position_index_ += count;
        std::uint32_t* out = positions + done;
        for (std::size_t i = 0; i < count; i += 8) out = sum_eight(gaps + i, count - i, carry, out);
        pad(out);
        if ((done += count) == frequency) return {positions, frequency};
    }
}

}  // namespace mpindex
