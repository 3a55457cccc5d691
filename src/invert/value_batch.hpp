#pragma once

#include "base/content.hpp"
#include "index/counts.hpp"
#include "invert/run_writer.hpp"
#include "invert/term_order.hpp"

namespace mpindex {

/// The keywords and weights of the documents between two flushes. They need no analysis and come with their
/// frequencies, so each is one posting, and a counting sort by term makes the lists. It is used as a Batch is.
class ValueBatch {
public:
    /// It has `memory_bytes` of the `parser_bytes` that MemoryTooSmall speaks of.
    ValueBatch(const IndexSettings& settings, std::uint64_t memory_bytes, std::uint64_t parser_bytes);

    /// Throws MemoryTooSmall if the values would not fit alone.
    [[nodiscard]] bool has_room_for(const Content& content) const;
    void add(const Content& content);

    void sort(std::uint32_t ranges);
    /// Its keys follow those of all text fields.
    void write_run(std::uint32_t range, RunWriter& run);

    /// Of a document's weights.
    [[nodiscard]] DocumentStats stats(std::uint32_t document) const { return documents_[document].stats; }

    void clear();

private:
    struct Value {
        std::uint32_t term;
        std::uint32_t frequency;
    };
    using Posting = RunWriter::Posting;
    struct Term {
        std::uint32_t documents;   // during the sort, where its next posting goes
        std::uint32_t last_value;  // one more than its place in `values_`
    };
    struct Document {
        std::uint32_t values_end;
        DocumentStats stats;
    };

    /// Sets `numbers_` to the terms of the weights, and then of the keywords.
    void number_values(const Content& content);
    /// Returns the value, which has frequency 0 if it is new in this document.
    [[nodiscard]] Value& value_of(std::uint32_t number, std::size_t first_value);

    std::uint32_t first_keyword_;
    std::uint64_t memory_bytes_;
    std::uint64_t parser_bytes_;
    TermTable table_;  // each term has the number of its field before it
    Buffer<Term> terms_;
    Buffer<Value> values_;
    Buffer<Document> documents_;

    TermOrder order_;
    Buffer<Posting> postings_;
    Buffer<std::uint8_t> norms_;
    Buffer<std::uint8_t> ranges_;  // by term
    std::size_t written_ = 0;      // of `postings_`
    Bytes key_;
    Buffer<std::uint32_t> bounds_;  // of one document's terms in `key_`
    Buffer<std::uint32_t> numbers_;
};

}  // namespace mpindex
