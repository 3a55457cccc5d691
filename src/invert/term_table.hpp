#pragma once

// From text to term numbers with almost no analysis. The scanner cuts text into *pieces*, such as "Foxes,", across
// whose ends no word runs. The table remembers which terms each piece gave, so the analyzer sees a piece only once.
// Pieces and terms share one hash table, since most pieces are their own term. A small cache of recent pieces stands
// before it and answers most look-ups; the rest go to the table in batches, so that their cache misses overlap.

#include <array>
#include <bit>
#include <functional>

#include "analysis/piece_analyzer.hpp"
#include "analysis/piece_scanner.hpp"
#include "base/buffer.hpp"
#include "invert/recent_pieces.hpp"

namespace mpindex {

/// Numbers the terms of one flush.
class TermTable {
public:
    /// The number of a position that a stop word left empty. Terms follow it.
    static constexpr std::uint32_t gap = 1;
    static constexpr std::uint32_t first_term = 2;

    /// Room for `entries` is set aside, and costs nothing until it is used.
    TermTable(const AnalyzerSettings& settings, std::size_t entries);

    /// Appends a term's number, or `gap`, for each position in the pieces. `ends` cut the pieces into groups, up to the
    /// last piece; each becomes the end of its group in `tokens`.
    void append_tokens(const PieceBatch& pieces, std::span<std::uint32_t> ends, Buffer<std::uint32_t>& tokens);

    /// The same for one piece that may give any number of tokens, and is not remembered. Before each few thousand it
    /// asks `has_room(tokens, bytes of the piece still to read)`, and gives up if there is none.
    [[nodiscard]] bool append_long_piece(std::string_view piece, Buffer<std::uint32_t>& tokens,
                                         const std::function<bool(std::size_t, std::size_t)>& has_room);

    /// Gives the numbers of terms that need no analysis. Each runs from one of `bounds` to the next in padded `text`.
    void number_terms(const char* text, std::span<const std::uint32_t> bounds, std::uint32_t* numbers);

    /// One more than the highest number given. Not every number below it is a term's.
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }

    /// Padded, and valid until the table changes.
    [[nodiscard]] std::string_view text(std::uint32_t term) const {
        const Entry& entry = entries_[term];
        return {entry.size <= sizeof(Key) ? reinterpret_cast<const char*>(&entry.key) : &long_texts_[entry.key[2]],
                entry.size};
    }
    void prefetch(std::uint32_t term) const { __builtin_prefetch(entries_.data() + term); }

    /// The top 16 bits of the term's hash, in their place.
    [[nodiscard]] std::uint64_t hash(std::uint32_t term) const { return std::uint64_t{hashes_[term]} << 48; }

    /// The memory that the table may need after `more` new entries.
    [[nodiscard]] std::size_t bytes(std::size_t more) const {
        const std::size_t entries = entries_.size() + more;
        return entries * (sizeof(Entry) + 2) + std::bit_ceil(entries * least_slots_per_entry) * sizeof(std::uint32_t) +
               2 * (long_texts_.size() + expansions_.size() * sizeof(std::uint32_t));
    }

    /// The tokens that were over the length limit, since the last call.
    [[nodiscard]] std::uint64_t take_long_tokens() { return std::exchange(long_tokens_, 0); }

    /// Forgets everything, but keeps the memory.
    void clear();

private:
    static constexpr std::size_t least_slots_per_entry = 2;

    /// A long text has a hash whose low byte is 0xFF, its size and its offset in `long_texts_`.
    using Key = ShortKey;

    /// A text that has been met as a piece, as a term, or as both.
    struct Entry {
        Key key;
        std::int32_t as_piece;  // 0 if unknown, a token if positive, else minus an offset in `expansions_`
        std::uint32_t size;     // 0 unless it is a term
    };

    struct Probe {
        Key key;
        std::uint32_t hash;
    };

    /// Pieces are looked up this many at a time, so that their cache misses overlap.
    static constexpr std::size_t stretch = 256;

    [[nodiscard]] static std::uint32_t hash_of(const Key& key);
    [[nodiscard]] static Probe probe_for(std::string_view text);
    /// Fills `probes`, and prefetches what looking them up will read.
    template <class TextAt>
    void probe_ahead(std::span<Probe> probes, TextAt text_at) const;
    [[nodiscard]] bool find_missed(const PieceBatch& pieces, std::span<const std::uint32_t> missed,
                                   std::uint32_t* tokens);
    void append_expanded(std::span<const std::uint32_t> codes, Buffer<std::uint32_t>& tokens);
    [[nodiscard]] std::uint32_t find_or_add(const Probe& probe, std::string_view text);
    [[nodiscard]] std::uint32_t as_term(std::uint32_t entry, std::string_view text);
    [[nodiscard]] std::uint32_t token_of(std::string_view term);
    [[nodiscard]] std::int32_t learn(std::uint32_t entry, std::string_view piece);
    void grow(std::size_t slots);

    PieceAnalyzer analyzer_;
    Buffer<std::uint32_t> slots_;  // 0, or an entry's number below the bits of its hash that did not choose the slot
    Buffer<Entry> entries_;
    Buffer<std::uint16_t> hashes_;  // apart, since sorting reads them alone
    RecentPieces recent_;           // those that give one token
    Buffer<std::uint32_t> missed_;
    Bytes long_texts_;
    Buffer<std::uint32_t> expansions_;  // for each: its long tokens, the number of its tokens, the tokens
    Buffer<std::uint32_t> codes_;
    Bytes padded_;
    std::uint64_t long_tokens_ = 0;
};

}  // namespace mpindex
