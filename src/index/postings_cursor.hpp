#pragma once

#include <array>
#include <span>

#include "codec/bit_packing.hpp"
#include "codec/lanes.hpp"
#include "index/term_cursor.hpp"

namespace mpindex {

/// Reads one term's postings in one slice, a block at a time, deleted documents included. A list without a full block
/// is a single block. Frequencies and positions are decoded only when asked for. Damage throws CorruptFile.
class PostingsCursor {
public:
    static constexpr std::size_t position_padding = 8;

    /// Holds no block yet.
    explicit PostingsCursor(const TermInfo& term);

    [[nodiscard]] const TermInfo& term() const { return term_; }
    [[nodiscard]] std::uint32_t blocks() const { return std::max(term_.skips(), 1U); }

    /// For a list with skip entries only.
    [[nodiscard]] SkipEntry skip(std::uint32_t block) const {
        return mpindex::load<SkipEntry>(skips_ + block * sizeof(SkipEntry));
    }

    /// The last document of a block. A list without skip entries must have been sought or loaded first.
    [[nodiscard]] std::uint32_t last_document(std::uint32_t block) const {
        return skips_ != nullptr ? skip(block).last_document : documents_[count_ - 1];
    }

    void load_block(std::uint32_t block);

    /// Moves forward to the first block that reaches `document`, without loading it. False if there is none.
    [[nodiscard]] bool seek_block(std::uint32_t document) { return document < block_end_ || gallop_to(document); }
    [[nodiscard]] std::uint32_t block() const { return block_; }
    [[nodiscard]] bool is_loaded() const { return loaded_block_ == block_; }
    void load() {
        if (!is_loaded()) load_block(block_);
    }

    /// The place in the loaded block of the first document from `document` on. The block must reach that far.
    [[nodiscard]] std::uint32_t index_from(std::uint32_t document) const {
        std::size_t index = 0;
        for (std::size_t step = block_size / 2; step > 0; step /= 2) {
            index += step & -std::size_t{documents_[index + step - 1] < document};
        }
        return static_cast<std::uint32_t>(index);
    }

    /// How many of these ascending documents come before the end of the block.
    [[nodiscard]] std::uint32_t count_within(std::span<const std::uint32_t> documents) const {
        std::uint32_t count = 0;
        while (count + 8 < documents.size() && documents[count + 8] < block_end_) count += 8;
        while (count < documents.size() && documents[count] < block_end_) ++count;
        return count;
    }

    /// Calls `use` with the quickest function for finding `lookups` documents in the loaded block. For a document
    /// that the block lacks, it gives the place of another. `use` must not call this on any cursor.
    template <class Use>
    void with_finder(std::size_t lookups, Use use) const {
        if (lookups < min_lookups_for_table || documents_[count_ - 1] - documents_[0] >= place_table_size) {
            use([this](std::uint32_t document) { return index_from(document); });
        } else {
            use([table = table_places()](std::uint32_t document) { return table[document % place_table_size]; });
        }
    }

    /// The loaded block's documents.
    [[nodiscard]] std::span<const std::uint32_t> documents() const { return {documents_.data(), count_}; }

    /// The block's frequencies, all 1 in an index that keeps none.
    [[nodiscard]] const std::uint32_t* frequencies() {
        if (packed_frequencies_ != nullptr) unpack_frequencies();
        return frequencies_.data();
    }

    /// One of them, which is quicker where few are needed.
    [[nodiscard]] std::uint32_t frequency(std::uint32_t index) const {
        return packed_frequencies_ != nullptr ? packed_value(packed_frequencies_, frequency_width_, index) + 1
                                              : frequencies_[index];
    }

    /// The positions of the block's posting `index`, valid until the next call; `position_padding` values of UINT32_MAX
    /// follow them. The index must have positions, and within a block each call must ask for a later posting.
    [[nodiscard]] std::span<const std::uint32_t> positions(std::uint32_t index) {
        const std::uint32_t frequency = pass_to(index);
        if (frequency > 8 || position_index_ + frequency > block_size || position_offset_ != loaded_position_offset_) {
            return many_positions(frequency);
        }
        Lanes carry{};
        pad(sum_eight(&position_gaps_[position_index_], frequency, carry, positions_.data()));
        position_index_ += frequency;
        return {positions_.data(), frequency};
    }

    /// In place of `positions` for the block's postings `first` to `end`: follow with `read_gaps` for all that they
    /// have.
    void select_gaps(std::uint32_t first, std::uint32_t end) {
        (void)pass_to(first);
        next_posting_ = end;
    }
    /// Positions as the index keeps them, each less the one before it in its document.
    void read_gaps(std::size_t count, std::uint32_t* gaps);

    /// Starts fetching the positions of the block that was sought, so that they arrive while it is loaded.
    void prefetch_positions() const;

private:
    static constexpr std::size_t min_lookups_for_table = 12;
    static constexpr std::size_t place_table_size = 8192;

    [[nodiscard]] const std::uint8_t* table_places() const;
    [[nodiscard]] bool gallop_to(std::uint32_t document);
    void load_tail(std::uint64_t offset, std::uint32_t previous);
    void unpack_frequencies();
    void load_positions_block();
    [[nodiscard]] std::span<const std::uint32_t> many_positions(std::size_t frequency);

    /// These pass over the positions of the postings before `index`, and return its frequency.
    [[nodiscard]] std::uint32_t first_pass_to(std::uint32_t index);
    [[nodiscard]] std::uint32_t pass_to(std::uint32_t index) {
        if (!has_running_counts_) return first_pass_to(index);
        position_index_ += running_counts_[index] - running_counts_[std::exchange(next_posting_, index + 1)];
        return running_counts_[index + 1] - running_counts_[index];
    }

    /// Turns eight gaps into positions, and those from `count` on into padding, without a branch. Returns their end.
    static std::uint32_t* sum_eight(const std::uint32_t* gaps, std::size_t count, Lanes& carry, std::uint32_t* out) {
        const Lanes low = running_sums(mpindex::load<Lanes>(gaps)) + carry;
        const Lanes high = running_sums(mpindex::load<Lanes>(gaps + 4)) + last_lane(low);
        carry = last_lane(high);
        store(store(reinterpret_cast<char*>(out), low | lanes_from(static_cast<int>(count))),
              high | lanes_from(static_cast<int>(count) - 4));
        return out + 8;
    }
    static void pad(std::uint32_t* out) { std::fill_n(out, position_padding, UINT32_MAX); }

    TermInfo term_;
    const char* skips_ = nullptr;
    std::uint32_t block_ = 0;
    std::uint32_t block_end_ = 0;  // one past its last document, once that is known
    std::uint32_t loaded_block_ = UINT32_MAX;
    std::uint32_t count_ = 0;
    unsigned frequency_width_ = 0;
    const char* packed_frequencies_ = nullptr;         // null once they are unpacked
    std::array<std::uint32_t, block_size> documents_;  // filled up with no_document
    std::array<std::uint32_t, block_size> frequencies_;

    // The positions of posting `next_posting_` start `position_index_` values after the block at `position_offset_`.
    std::uint32_t next_posting_ = 0;
    std::uint64_t position_offset_ = 0;
    std::uint64_t position_index_ = 0;
    std::uint64_t loaded_position_offset_ = UINT64_MAX;
    const char* inline_positions_ = nullptr;
    bool has_running_counts_ = false;
    std::array<std::uint32_t, block_size + 1> running_counts_;  // the occurrences before each posting
    std::array<std::uint32_t, block_size + position_padding> position_gaps_;
    Buffer<std::uint32_t> positions_;
};

}  // namespace mpindex
