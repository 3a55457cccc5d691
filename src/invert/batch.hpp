#pragma once

#include <functional>
#include <span>

#include "index/document_block.hpp"
#include "invert/run_writer.hpp"
#include "invert/term_table.hpp"

namespace mpindex {

/// The documents between two flushes, as one flat array of term numbers. A counting sort turns it into runs.
class Batch {
public:
    Batch(const IndexSettings& settings, std::uint64_t memory_bytes);

    /// Returns false, adding nothing, if the document does not fit beside those already held.
    /// Throws MemoryTooSmall if it does not fit alone.
    [[nodiscard]] bool add(std::span<const std::string_view> fields);

    [[nodiscard]] std::uint32_t documents() const { return static_cast<std::uint32_t>(documents_.size()); }

    /// The tokens that were over the length limit, since the last call.
    [[nodiscard]] std::uint64_t take_long_tokens() { return std::exchange(long_tokens_, 0); }

    /// Groups the tokens by term, and the terms by range. Follow with `write_run` for each range, then `clear`.
    void sort(std::uint32_t ranges);
    void write_run(std::uint32_t range, RunWriter& run);

    /// Complete once every run is written.
    [[nodiscard]] DocumentStats stats(std::uint32_t document) const;

    void clear();

private:
    /// Tokens of one field, up to `end`.
    struct Stretch {
        std::uint32_t end;
        std::uint32_t document;
        std::uint32_t first_position;
    };
    struct DocumentTotals {
        std::uint64_t squared_weights;  // in fixed point, so that the order of adding does not matter
        std::uint32_t distinct_terms;
        std::uint32_t length;
    };
    struct SortedTerm {
        std::uint64_t prefix;
        std::uint32_t term;
        std::uint32_t occurrences;
    };

    [[nodiscard]] double fullness(std::size_t more_pieces) const;
    void sort_terms(std::uint32_t ranges);
    void scatter();
    [[nodiscard]] std::size_t write_positions(std::span<std::uint64_t> occurrences, RunWriter& run) const;
    void write_postings(std::span<const std::uint64_t> postings, RunWriter& run);

    PostingsLevel level_;
    std::uint64_t memory_bytes_;
    PieceScanner scanner_;
    TermTable table_;
    std::uint64_t long_tokens_ = 0;
    Buffer<std::uint32_t> tokens_;
    Buffer<std::uint32_t> counts_;  // by term; during the scatter, where its next occurrence goes
    Buffer<Stretch> stretches_;
    Buffer<DocumentTotals> documents_;
    Buffer<std::uint8_t> norms_;

    Buffer<SortedTerm> sorted_;
    Buffer<SortedTerm> sort_space_;
    std::vector<std::uint32_t> range_terms_;        // where each range starts in `sorted_`
    std::vector<std::uint32_t> range_occurrences_;  // and in `occurrences_`
    Buffer<std::uint64_t> occurrences_;             // the document above the position
    Buffer<std::uint32_t> term_postings_;           // where each term of a range starts among its postings
};

}  // namespace mpindex
