#pragma once

#include <array>
#include <concepts>
#include <numeric>

#include "codec/bit_packing.hpp"
#include "codec/front_coding.hpp"
#include "index/impacts.hpp"
#include "index/segment_writer.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

/// A stretch of one term's postings.
struct ListPart {
    std::uint32_t documents = 0;
    std::uint64_t occurrences = 0;
    std::uint32_t base = 0;           ///< what the part's own document numbers count from
    std::uint32_t last_document = 0;  ///< in its own numbers; needed only if it has several documents
};

/// Gives a part's values in order, any number at a time, and may overwrite 16 values past those asked for.
/// Gaps and frequencies are less one, and the first gap is the first document. A position is the difference from the
/// one before it in the same document.
template <class T>
concept ListSource = requires(T source, std::size_t count, std::uint32_t* values, std::uint8_t* lengths) {
    source.read_postings(count, values, values, lengths);
    source.read_positions(count, values);
};

/// Writes the dictionary, postings and positions of a segment, in memory that no list's length affects.
class TermWriter {
public:
    TermWriter(SegmentWriter& segment, PostingsLevel level, const SpillPolicy& spill);

    /// Terms come in byte order, and a term's parts in document order. `term` must be padded, and the part not empty.
    template <ListSource Source>
    void add_part(std::string_view term, const ListPart& part, Source& source) {
        if (term.size() != term_.size() || shared_prefix(term, term_.view()) != term.size()) begin_term(term);
        std::uint64_t occurrences_left = part.occurrences;
        for (std::uint32_t left = part.documents; left > 0;) {
            const auto count = std::min<std::uint32_t>(left, block_size - postings_held_);
            std::uint32_t* const frequencies = &frequencies_[postings_held_];
            source.read_postings(count, &gaps_[postings_held_], frequencies, &lengths_[postings_held_]);
            if (left == part.documents) {
                const std::uint32_t first = gaps_[postings_held_];
                gaps_[postings_held_] = part.base + first - next_document_;
                next_document_ = part.base + (left == 1 ? first : part.last_document) + 1;
            }
            left -= count;
            postings_held_ += count;
            if (level_ == PostingsLevel::positions) {
                const std::uint64_t occurrences =
                    left == 0 ? occurrences_left
                              : std::accumulate(frequencies, frequencies + count, std::uint64_t{count});
                add_positions(occurrences, source);
                occurrences_left -= occurrences;
            }
            if (postings_held_ == block_size) write_postings_block();
        }
        documents_ += part.documents;
        occurrences_ += part.occurrences;
    }

    /// Writes the sections that were held back, and returns the number of terms.
    std::uint64_t finish();

private:
    template <class T>
    using PaddedBlock = std::array<T, block_size + 16>;

    template <ListSource Source>
    void add_positions(std::uint64_t left, Source& source) {
        while (left > 0) {
            const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(left, block_size - positions_held_));
            source.read_positions(count, &positions_[positions_held_]);
            left -= count;
            positions_held_ += count;
            if (positions_held_ == block_size) write_positions_block();
        }
    }

    void begin_term(std::string_view term);
    void end_term();
    void write_postings_block();
    void write_positions_block();
    void write_skip(SkipEntry entry);
    [[nodiscard]] std::uint32_t next_document_after_held() const;
    [[nodiscard]] char* put_bit_set(std::size_t bytes, char* out) const;
    [[nodiscard]] char* put_postings_tail(char* out) const;
    [[nodiscard]] char* put_inline_lists(char* entry) const;
    [[nodiscard]] char* write_long_lists(char* entry);

    SegmentWriter& segment_;
    PostingsLevel level_;
    SpillBuffer postings_;
    SpillBuffer skips_;
    SpillBuffer entries_;
    SpillBuffer index_;
    Bytes term_;
    std::uint64_t terms_ = 0;

    // The current term.
    std::uint32_t documents_ = 0;
    std::uint64_t occurrences_ = 0;
    std::uint32_t next_document_ = 0;
    std::uint32_t documents_covered_ = 0;  // by the blocks already written
    std::uint64_t first_position_ = 0;     // of the block being filled, as its skip entry will hold it
    std::uint64_t postings_start_ = 0;
    std::uint64_t positions_start_ = 0;
    std::uint32_t postings_held_ = 0;
    std::uint32_t positions_held_ = 0;
    PaddedBlock<std::uint32_t> gaps_{};
    PaddedBlock<std::uint32_t> frequencies_{};
    PaddedBlock<std::uint8_t> lengths_{};
    PaddedBlock<std::uint32_t> positions_{};
    ImpactFinder block_impacts_;
    ImpactFinder term_impacts_;
};

}  // namespace mpindex
