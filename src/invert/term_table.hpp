#pragma once

#include <array>
#include <bit>

#include "analysis/analyzer.hpp"
#include "analysis/piece_scanner.hpp"
#include "base/buffer.hpp"

namespace mpindex {

/// Numbers the terms of one flush. It remembers what each piece of text gave, so the analyzer sees a piece only once.
class TermTable {
public:
    /// The number of a position that a stop word left empty. Terms follow it.
    static constexpr std::uint32_t gap = 1;
    static constexpr std::uint32_t first_term = 2;

    /// The memory that one entry of the hash table takes.
    static constexpr std::size_t slot_bytes = 32;

    explicit TermTable(const AnalyzerSettings& settings);

    /// Appends a term's number, or `gap`, for each position in the pieces.
    void append_tokens(const PieceBatch& pieces, Buffer<std::uint32_t>& tokens);

    /// One more than the highest number given.
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(terms_.size()); }

    /// Padded.
    [[nodiscard]] std::string_view text(std::uint32_t term) const { return {&texts_[terms_[term].offset], terms_[term].size}; }

    /// The top 16 bits of the term's hash, in their place.
    [[nodiscard]] std::uint64_t hash(std::uint32_t term) const { return std::uint64_t{terms_[term].hash} << 48; }

    /// The slots that the table will have after `more` new entries.
    [[nodiscard]] std::size_t slots_needed(std::size_t more) const { return std::bit_ceil((entries_ + more) * 8 / 5); }

    /// The memory in use beside the slots.
    [[nodiscard]] std::size_t side_bytes() const {
        return texts_.size() + expansions_.size() * sizeof(std::uint32_t) + terms_.size() * sizeof(Term);
    }

    /// The tokens that were over the length limit, since the last call.
    [[nodiscard]] std::uint64_t take_long_tokens() { return std::exchange(long_tokens_, 0); }

    /// Forgets everything, but keeps the memory.
    void clear();

private:
    /// A short text, inverted and padded with zeros: UTF-8 never holds 0xFF, so no two differ in their padding alone.
    /// A long one has a hash with a zero low byte, its size and its offset in `texts_`.
    using Key = std::array<std::uint64_t, 3>;

    struct Slot {
        Key key;
        std::int32_t as_piece;  // 0 if unknown, a token if positive, else minus an offset in `expansions_`
        std::uint32_t as_term;  // 0 if no piece has given this text as a term
    };
    static_assert(sizeof(Slot) == slot_bytes);

    struct Term {
        std::uint32_t offset;
        std::uint16_t size;
        std::uint16_t hash;
    };

    [[nodiscard]] static Key short_key(const char* text, std::size_t size);
    [[nodiscard]] static std::uint64_t mix(const Key& key);
    [[nodiscard]] Slot& find_or_add(std::string_view text);
    [[nodiscard]] std::uint32_t term_of(Slot& slot, std::string_view text);
    [[nodiscard]] std::int32_t learn(Slot& slot, std::string_view piece);
    void append_piece(std::string_view piece, Buffer<std::uint32_t>& tokens);
    void grow(std::size_t slots);

    Analyzer analyzer_;
    Buffer<Slot> slots_;
    unsigned shift_ = 0;
    std::size_t entries_ = 0;
    Buffer<Term> terms_;
    Bytes texts_;
    Buffer<std::uint32_t> expansions_;  // for each: its long tokens, the number of its tokens, the tokens
    Bytes padded_;
    std::uint64_t long_tokens_ = 0;
};

}  // namespace mpindex
