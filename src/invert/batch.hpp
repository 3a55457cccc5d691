#pragma once

// Inverting without a list for each term. Reading a document only appends a term number for each token to one array.
// Every position also has an *address*: documents lie one after another on a line of numbers, each from the start of a
// *page* of 1,024. A small table by page thus turns an address back into a document and a position, and an occurrence
// is one 32-bit number. A counting sort by term then groups the addresses, and each group is that term's postings.

#include <span>

#include "index/document_block.hpp"
#include "invert/run_writer.hpp"
#include "invert/term_table.hpp"

namespace mpindex {

/// The documents between two flushes.
class Batch {
public:
    /// Beyond this many, what is looked up by document would no longer stay in the processor's cache.
    static constexpr std::uint32_t max_documents = 1 << 17;

    Batch(const IndexSettings& settings, std::uint64_t memory_bytes);

    /// Returns false, adding nothing, if the document does not fit beside those already held.
    /// Throws MemoryTooSmall if it does not fit alone.
    [[nodiscard]] bool add(std::span<const std::string_view> fields);

    [[nodiscard]] std::uint32_t documents() const {
        return static_cast<std::uint32_t>(documents_.size() + waiting_.size());
    }

    /// The tokens that were over the length limit, since the last call.
    [[nodiscard]] std::uint64_t take_long_tokens() { return std::exchange(long_tokens_, 0); }

    /// Groups the tokens by term, and the terms by range. Follow with `write_run` for each range in order, then
    /// `clear`.
    void sort(std::uint32_t ranges);
    void write_run(std::uint32_t range, RunWriter& run);

    /// Complete once every run is written.
    [[nodiscard]] DocumentStats stats(std::uint32_t document) const;

    void clear();

private:
    struct Field {
        std::uint32_t first_address;
        std::uint32_t tokens;
    };
    struct Page {
        std::int32_t document_address;
        std::uint32_t document : 24;
        std::uint32_t norm : 8;
    };
    /// Both start as if no term were repeated, so most postings of a short document never touch them.
    struct DocumentTotals {
        std::uint64_t squared_weights;  // in fixed point, so that the order of adding does not matter
        std::uint32_t distinct_terms;
        std::uint32_t length;
    };
    struct SortedTerm {
        std::uint64_t key;
        std::uint32_t term;
        std::uint32_t occurrences;
    };
    struct TermStart {
        std::uint32_t posting;
        std::uint32_t document_before;  // one more than the last document of the term before
    };
    struct Repeat {
        std::uint32_t document;
        std::uint32_t repeats;  // of one term, after its first occurrence
    };
    struct RunState;

    [[nodiscard]] double bytes_needed(std::size_t more_pieces) const;
    [[nodiscard]] bool has_addresses(std::size_t tokens, std::size_t fields) const;
    [[nodiscard]] bool add_alone(std::span<const std::string_view> fields, std::size_t bytes);
    void scan_waiting();
    void place_waiting(std::size_t first_token);
    void sort_terms(std::span<SortedTerm> terms, std::size_t shared_bytes);
    void scatter();
    void write_positions(std::uint32_t first, std::uint32_t count, RunState& state) const;
    void count_repeats(std::span<const Repeat> repeated);
    void write_postings(RunState& state);

    PostingsLevel level_;
    double memory_bytes_;
    PieceScanner scanner_;
    TermTable table_;
    std::uint64_t long_tokens_ = 0;

    // Short documents wait to be scanned together, since the loops over a few words mostly cost their own ends.
    Bytes waiting_text_;
    Buffer<std::uint32_t> field_ends_;  // in that text, then in the pieces, then in the tokens
    Buffer<std::uint32_t> waiting_;     // for each document, its number of fields

    Buffer<std::uint32_t> tokens_;
    Buffer<std::uint32_t> counts_;  // by term; during the scatter, where its next occurrence goes
    Buffer<Field> fields_;
    Buffer<Page> pages_;
    Buffer<DocumentTotals> documents_;

    Buffer<SortedTerm> sorted_;
    Buffer<SortedTerm> sort_space_;
    std::vector<std::uint32_t> range_terms_;        // where each range starts in `sorted_`
    std::vector<std::uint32_t> range_occurrences_;  // and in `occurrences_`
    Buffer<std::uint32_t> occurrences_;
    Buffer<TermStart> term_starts_;
};

}  // namespace mpindex
