#include "index/postings_cursor.hpp"

#include <numeric>

#include "codec/patched_block.hpp"
#include "codec/tail_block.hpp"
#include "index/document_bitmap.hpp"

namespace mpindex {

PostingsCursor::PostingsCursor(const TermInfo& term)
    : term_(term), offset_shift_(term.segment->version() == 1 ? 4 : 1) {
    if (term.skips() == 0) return;
    skips_ = term.segment->read(Section::skips, term.skips_offset, term.skips() * sizeof(SkipEntry));
    postings_ = term.segment->read(Section::postings, term.postings_offset, 0);
}

void PostingsCursor::open_block(std::uint32_t block) {
    const SkipEntry entry = skips_ != nullptr ? skip(block) : SkipEntry{};
    const std::uint64_t offset = std::uint64_t{entry.postings_offset} << offset_shift_;
    lowest_ = block > 0 ? skip(block - 1).last_document + 1 : 0;
    count_ = static_cast<std::uint32_t>(std::min(block_size, term_.documents - block * block_size));
    has_documents_ = count_ < block_size;
    bits_ = {};
    if (count_ == block_size) {
        gap_width_ = entry.gap_width;
        gap_patches_ = entry.gap_patches;
        frequency_width_ = entry.frequency_width;
        frequency_patches_ = entry.frequency_patches;
        const bool is_bit_set = gap_width_ == bit_set_width;
        const std::size_t gap_bytes =
            is_bit_set ? bit_set_bytes(lowest_, entry.last_document) : patched_bytes(gap_width_, gap_patches_);
        packed_gaps_ = term_.segment->read(Section::postings, term_.postings_offset + offset,
                                           gap_bytes + patched_bytes(frequency_width_, frequency_patches_));
        packed_frequencies_ = packed_gaps_ + gap_bytes;
        bits_ = {packed_gaps_, is_bit_set ? gap_bytes : 0};
    } else {
        load_tail(offset);
    }
    block_ = opened_block_ = block;
    block_end_ = last_document(block) + 1;
    next_posting_ = 0;
    has_running_counts_ = false;
    position_offset_ = entry.first_position / block_size;
    position_index_ = entry.first_position % block_size;
}

void PostingsCursor::decode_documents() {
    if (bits_.empty()) {
        unpack_patched(packed_gaps_, gap_width_, gap_patches_, documents_.data());
        gaps_to_documents(documents_.data(), lowest_ - 1);
    } else {
        bits_to_documents(bits_, lowest_ / 8 * 8, documents_.data());
    }
    has_documents_ = true;
}

bool PostingsCursor::gallop_to(std::uint32_t document) {
    if (skips_ == nullptr) {
        load();
        return document < block_end_;
    }
    const std::uint32_t last = blocks() - 1;
    const auto ends_before = [&](std::uint32_t block) {
        return std::uint32_t{skip(std::min(block, last)).last_document < document};
    };
    std::uint32_t found = block_ + (block_end_ > 0);
    if (ends_before(found) != 0) {
        // Narrows by quarters: three loads at once, and no branch that the processor could guess wrong.
        std::uint32_t reach = 16;
        while (found + reach < last && ends_before(found + reach) != 0) reach *= 16;
        while ((reach /= 4) > 0) {
            found +=
                reach * (ends_before(found + reach) + ends_before(found + 2 * reach) + ends_before(found + 3 * reach));
        }
        ++found;
    }
    found = std::min(found, last);
    block_ = found;
    block_end_ = skip(found).last_document + 1;
    return document < block_end_;
}

std::size_t PostingsCursor::keep_held(std::span<std::uint32_t> documents) {
    std::array<std::uint32_t, block_size + 1> indexes;
    std::array<std::uint32_t, block_size + 1> places;
    std::size_t kept = 0;
    for (std::size_t next = 0; next < documents.size() && seek_block(documents[next]);) {
        const std::span<const std::uint32_t> wanted = documents.subspan(next, count_within(documents.subspan(next)));
        const std::size_t found = find(block_, wanted, {indexes.data(), places.data()});
        for (std::size_t i = 0; i < found; ++i) documents[kept++] = wanted[indexes[i]];
        next += wanted.size();
    }
    return kept;
}

template <class Use>
std::uint32_t PostingsCursor::for_each_bit_set(std::uint32_t block, std::uint32_t most, Use use) const {
    if (skips_ == nullptr) return block;
    std::uint32_t lowest = block > 0 ? skip(block - 1).last_document + 1 : 0;
    for (const std::uint32_t end = std::min(blocks(), block + most); block < end; ++block) {
        const SkipEntry entry = skip(block);
        if (entry.gap_width != bit_set_width) break;
        const std::uint64_t offset = term_.postings_offset + (std::uint64_t{entry.postings_offset} << offset_shift_);
        const std::size_t bytes = bit_set_bytes(lowest, entry.last_document);
        use(std::string_view(term_.segment->read(Section::postings, offset, bytes), bytes), lowest / 8);
        lowest = entry.last_document + 1;
    }
    return block;
}

void PostingsCursor::add_to(char* bits) {
    const auto unite = [bits](std::string_view some, std::size_t byte) { unite_bits(some, bits + byte); };
    for (std::uint32_t block = 0; (block = for_each_bit_set(block, blocks(), unite)) < blocks(); ++block) {
        load_block(block);
        const auto set = [bits](std::uint32_t document) {
            static constexpr std::array<char, 8> masks{1, 2, 4, 8, 16, 32, 64, '\x80'};
            bits[document / 8] = static_cast<char>(bits[document / 8] | masks[document % 8]);
        };
        // Neighbours often share a byte and would wait for each other, so the block's quarters take turns.
        const std::size_t quarter = count_ / 4;
        for (std::size_t i = 0; i < quarter; ++i) {
            for (std::size_t part = 0; part < 4; ++part) set(documents_[part * quarter + i]);
        }
        for (std::size_t i = 4 * quarter; i < count_; ++i) set(documents_[i]);
    }
}

std::uint64_t PostingsCursor::count_among(const char* bits) {
    if (skips_ == nullptr) load();
    const std::uint32_t last = last_document(blocks() - 1);
    std::uint64_t count = 0;
    for (std::uint32_t next = first_set_bit(bits, 0, last); next <= last && seek_block(next);
         next = first_set_bit(bits, block_end_, last)) {
        // Where the set has a document it usually has more, so some of the next blocks are counted unasked.
        constexpr std::uint32_t blocks_at_once = 8;
        const std::uint32_t after = for_each_bit_set(
            block_, blocks_at_once,
            [&](std::string_view some, std::size_t byte) { count += count_common_bits(some, bits + byte); });
        if (after > block_) {
            block_ = after - 1;
            block_end_ = last_document(block_) + 1;
            continue;
        }
        load();
        for (const std::uint32_t document : documents())
            count += static_cast<unsigned char>(bits[document / 8]) >> document % 8 & 1;
    }
    return count;
}

void PostingsCursor::load_tail(std::uint64_t offset) {
    std::uint32_t previous = lowest_ - 1;
    const char* in =
        term_.inline_lists != nullptr
            ? term_.inline_lists
            : term_.segment->read(Section::postings, term_.postings_offset + offset, term_.postings_bytes - offset);
    const bool has_frequencies = term_.segment->version() == 1
                                     ? term_.level != PostingsLevel::docs
                                     : !counts_tell_frequencies(term_.documents, term_.occurrences);
    const unsigned flag_bits = has_frequencies ? 1 : 0;
    const auto least = static_cast<std::uint32_t>(term_.documents == 1 && !has_frequencies ? term_.occurrences : 1);
    for (std::uint32_t i = 0; i < count_; ++i) {
        const std::uint64_t code = get_varint_if(true, in);
        previous += static_cast<std::uint32_t>(code >> flag_bits) + 1;
        documents_[i] = previous;
        frequencies_[i] = least + static_cast<std::uint32_t>(get_varint_if((code & flag_bits) != 0, in));
    }
    std::fill(documents_.begin() + count_, documents_.end(), no_document);
    packed_frequencies_ = nullptr;
    if (term_.inline_lists != nullptr) inline_positions_ = in;
}

void PostingsCursor::unpack_frequencies() {
    unpack_patched(std::exchange(packed_frequencies_, nullptr), frequency_width_, frequency_patches_,
                   frequencies_.data());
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
    const std::span tail(position_gaps_.data(), term_.occurrences % block_size);
    if (has_blocks && !is_tail_block(read(1))) {
        get_patched_block(read(patched_block_bytes(read(2))), position_gaps_.data());
    } else if (inline_positions_ != nullptr) {
        get_varints(inline_positions_, tail);
    } else if (!has_blocks && term_.segment->version() == 1) {
        get_varints(read(term_.positions_bytes), tail);
    } else {
        get_tail_block(read(term_.positions_bytes - position_offset_), tail);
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
    constexpr unsigned widest_summable = 16;  // with eight more bits in patches
    if (packed_frequencies_ != nullptr && frequency_width_ <= widest_summable) {
        running_counts_[0] = 0;
        unpack_patched(packed_frequencies_, frequency_width_, frequency_patches_, &running_counts_[1]);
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
