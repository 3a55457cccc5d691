#pragma once

#include <array>
#include <optional>
#include <span>

#include "codec/bit_packing.hpp"
#include "codec/document_sets.hpp"
#include "codec/lanes.hpp"
#include "index/term_cursor.hpp"

namespace mpindex {

/// Reads one term's postings in one slice, a block at a time, deleted documents included. A list without a full block
/// is a single block. Documents, frequencies and positions are each decoded only when asked for. Damage throws
/// CorruptFile.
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

    /// Goes to a block, and decodes its documents.
    void load_block(std::uint32_t block) {
        open_block(block);
        decode();
    }

    /// Lets `seek_block` start from the beginning again.
    void restart() {
        block_ = block_end_ = 0;
        if (skips_ != nullptr || next_posting_ > 0) opened_block_ = UINT32_MAX;
        if (is_open()) block_end_ = last_document(0) + 1;
    }

    /// Moves forward to the first block that reaches `document`, without loading it. False if there is none.
    [[nodiscard]] bool seek_block(std::uint32_t document) { return document < block_end_ || gallop_to(document); }
    [[nodiscard]] std::uint32_t block() const { return block_; }
    [[nodiscard]] bool is_loaded() const { return is_open() && has_documents_; }
    void load() {
        if (!is_open()) open_block(block_);
        decode();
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

    /// Goes to a block, and returns how many of these ascending documents it holds. Each must lie after the block
    /// before it, and not after its own last document. Frequencies and positions can then be asked for.
    [[nodiscard]] std::size_t find(std::uint32_t block, std::span<const std::uint32_t> wanted, Finds out) {
        if (opened_block_ != block) open_block(block);
        if (!bits_.empty()) return find_in_bits(bits_, lowest_ / 8 * 8, wanted, out);
        decode();
        return find_in_documents(documents_.data(), wanted, out);
    }

    /// Moves forward to the block of `document`, and gives its place there. Nothing if the list lacks it.
    [[nodiscard]] std::optional<std::uint32_t> place_of(std::uint32_t document) {
        if (!seek_block(document)) return std::nullopt;
        std::array<std::uint32_t, block_size + 1> indexes;
        std::array<std::uint32_t, block_size + 1> places;
        const bool holds = find(block_, {&document, 1}, {indexes.data(), places.data()}) > 0;
        return holds ? std::optional(places[0]) : std::nullopt;
    }

    /// Moves forward, leaves at the front those of these ascending documents that the list holds, and counts them.
    [[nodiscard]] std::size_t keep_held(std::span<std::uint32_t> documents);

    /// These read the whole list. `bits` is a padded bitmap of the slice's documents.
    void add_to(char* bits);
    [[nodiscard]] std::uint64_t count_among(const char* bits);

    /// Starts fetching a block of a list that has skip entries.
    void prefetch(std::uint32_t block) const {
        const char* const start = postings_ + (std::uint64_t{skip(block).postings_offset} << offset_shift_);
        for (std::size_t ahead = 0; ahead < 192; ahead += 64) __builtin_prefetch(start + ahead);
    }

    /// The loaded block's documents.
    [[nodiscard]] std::span<const std::uint32_t> documents() const { return {documents_.data(), count_}; }

    /// The block's frequencies, all 1 in an index that keeps none.
    [[nodiscard]] const std::uint32_t* frequencies() {
        if (packed_frequencies_ != nullptr) unpack_frequencies();
        return frequencies_.data();
    }

    /// One of them, which is quicker where few are needed.
    [[nodiscard]] std::uint32_t frequency(std::uint32_t index) {
        const bool is_plain = packed_frequencies_ != nullptr && frequency_patches_ == 0;
        return is_plain ? packed_value(packed_frequencies_, frequency_width_, index) + 1 : frequencies()[index];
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
    friend class PositionSums;

    [[nodiscard]] bool is_open() const { return opened_block_ == block_; }
    void open_block(std::uint32_t block);
    void decode() {
        if (!has_documents_) decode_documents();
    }
    void decode_documents();

    /// Calls `use(bits, their first byte)` for up to `most` bit sets in a row from `block` on. Returns the next block.
    template <class Use>
    std::uint32_t for_each_bit_set(std::uint32_t block, std::uint32_t most, Use use) const;
    [[nodiscard]] bool gallop_to(std::uint32_t document);
    void load_tail(std::uint64_t offset);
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
    const char* postings_ = nullptr;  // not checked yet
    unsigned offset_shift_;
    std::uint32_t block_ = 0;
    std::uint32_t block_end_ = 0;  // one past its last document, once that is known

    // The block that was opened last.
    std::uint32_t opened_block_ = UINT32_MAX;
    std::uint32_t count_ = 0;
    std::uint32_t lowest_ = 0;  // the first document that it could hold
    std::string_view bits_;     // if it is a bit set
    const char* packed_gaps_ = nullptr;
    const char* packed_frequencies_ = nullptr;  // null once they are unpacked
    std::uint8_t gap_width_ = 0;
    std::uint8_t gap_patches_ = 0;
    std::uint8_t frequency_width_ = 0;
    std::uint8_t frequency_patches_ = 0;
    bool has_documents_ = false;
    std::array<std::uint32_t, block_size + 8> documents_;  // a tail's are filled up with no_document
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
