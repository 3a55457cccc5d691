#pragma once

// Inverting without a list for each term. Reading a document only appends a term number for each token to one array.
// Every position also has an *address*: documents lie one after another on a line of numbers, each from the start of a
// *page* of 1,024. A small table by page thus turns an address back into a document and a position, and an occurrence
// is one 32-bit number. A counting sort by term then groups the addresses, and each group is that term's postings.
//
// Each text field of a document is placed as a document of its own would be, and a term has a number for each field.

#include <span>

#include "index/document_block.hpp"
#include "invert/occurrences.hpp"
#include "invert/run_writer.hpp"
#include "invert/term_order.hpp"

namespace mpindex {

/// The text of the documents between two flushes.
class Batch {
public:
    /// Beyond this many, what is looked up by document would no longer stay in the processor's cache.
    static constexpr std::uint32_t max_documents = 1 << 17;

    Batch(const IndexSettings& settings, std::uint64_t memory_bytes);

    /// Returns false, adding nothing, if the document does not fit beside those already held.
    /// Throws MemoryTooSmall if it does not fit alone.
    [[nodiscard]] bool add(const Content& content);

    [[nodiscard]] std::uint32_t documents() const { return documents_; }

    /// The tokens that were over the length limit, since the last call.
    [[nodiscard]] std::uint64_t take_long_tokens() { return std::exchange(long_tokens_, 0); }

    /// Groups the tokens by term, and the terms by range. Follow with `write_run` for each range in order, then
    /// `clear`.
    void sort(std::uint32_t ranges);
    void write_run(std::uint32_t range, RunWriter& run);

    /// Complete once every run is written.
    [[nodiscard]] DocumentStats stats(std::uint32_t document, std::uint32_t field) const;

    void clear();

private:
    struct Text {
        std::uint32_t first_address;
        std::uint32_t tokens;
    };
    /// Both start as if no term were repeated, so most postings of a short document never touch them.
    struct FieldTotals {
        std::uint64_t squared_weights;  // in fixed point, so that the order of adding does not matter
        std::uint32_t distinct_terms;
        std::uint32_t length;
    };

    [[nodiscard]] double bytes_needed(std::size_t more_pieces) const;
    [[nodiscard]] bool has_addresses(std::size_t tokens, std::size_t texts) const;
    [[nodiscard]] bool add_alone(const Content& content, std::size_t bytes);
    void scan_waiting();
    void place_waiting(std::size_t first_token);
    void count_tokens(std::size_t first_token);
    void scatter();
    void count_repeats(const PostingValues& values, std::uint32_t field);
    void write_values(std::uint32_t begin, std::uint32_t end, std::uint32_t field, RunWriter& run);
    void write_field(std::uint32_t range, std::uint32_t field, RunWriter& run);

    PostingsLevel level_;
    std::uint32_t fields_;
    double memory_bytes_;
    PieceScanner scanner_;
    TermTable table_;
    std::uint64_t long_tokens_ = 0;
    std::uint32_t documents_ = 0;

    // Short documents wait to be scanned together, since the loops over a few words mostly cost their own ends.
    Bytes waiting_text_;
    Buffer<std::uint32_t> text_ends_;  // in that text, then in the pieces, then in the tokens
    Buffer<std::uint32_t> waiting_;    // for each field of each document, its number of texts

    // Once counted, a token is its term's number times `fields_`, plus its field. The scatter makes it its place.
    Buffer<std::uint32_t> tokens_;
    Buffer<std::uint32_t> counts_;  // by token; during the scatter, where its next occurrence goes
    Buffer<Text> texts_;
    Buffer<std::int32_t> page_addresses_;  // see Pages
    Buffer<std::uint32_t> page_documents_;
    Buffer<FieldTotals> totals_;  // for each field of each document

    TermOrder order_;                               // in a group for each field of each range
    std::vector<std::uint32_t> group_occurrences_;  // where each group starts in `occurrences_`
    Buffer<std::uint32_t> occurrences_;
    Buffer<std::uint32_t> term_postings_;  // see PostingValues
    Buffer<std::uint32_t> term_documents_before_;
    Bytes key_;
};

}  // namespace mpindex
