#pragma once

// The constants and fixed-size records of the index on disk. docs/index-format.md describes them.

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace mpindex {

inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t page_bytes = 8192;
inline constexpr std::uint32_t max_ranges = 128;

inline constexpr std::uint32_t no_document = UINT32_MAX;
inline constexpr std::uint64_t max_slice_documents = std::uint64_t{1} << 31;

/// Unused positions between two texts of one field.
inline constexpr std::uint32_t field_gap = 100;

/// The range, of a power-of-two number, that owns a term or an id with this hash.
constexpr std::uint32_t range_of(std::uint64_t hash, std::uint32_t ranges) {
    return static_cast<std::uint32_t>((hash >> 32) * ranges >> 32);
}

enum class Section : std::uint8_t {
    positions,
    postings,
    skips,
    terms,
    term_index,
    stored,
    documents,
    document_index,
    document_spans,
    norms,
    ids,
    skipped,
    keywords,
    numbers,
    number_bounds,
    id_blocks,
    id_index,
    span_ranges,
};

inline constexpr auto section_names = std::to_array<std::string_view>(
    {"positions", "postings", "skips", "terms", "term_index", "stored", "documents", "document_index", "document_spans",
     "norms", "ids", "skipped", "keywords", "numbers", "number_bounds", "id_blocks", "id_index", "span_ranges"});

struct SectionEntry {
    std::array<char, 16> name{};
    std::uint64_t required = 1;  ///< 0 if a reader that does not know the name may ignore the section
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

/// The last bytes of a segment. Its checksum covers the section table and the members before it.
struct SegmentTrailer {
    std::uint64_t data_bytes = 0;
    std::uint64_t page_table_checksum = 0;
    std::uint32_t sections = 0;
    std::uint32_t version = format_version;
    std::array<char, 8> magic{'m', 'p', 'i', 'n', 'd', 'e', 'x', '\n'};
    std::uint64_t checksum = 0;
};

inline constexpr std::size_t terms_per_block = 32;

/// A term with at most this many postings, and no more positions, keeps its lists in its dictionary entry.
inline constexpr std::uint64_t max_inline_values = 8;

/// The counts of a dictionary entry start with these two flags.
inline constexpr unsigned inline_lists_flag = 1;
inline constexpr unsigned more_counts_flag = 2;

/// If so, each is the occurrences over the documents, and the tail of the postings leaves them out.
constexpr bool counts_tell_frequencies(std::uint32_t documents, std::uint64_t occurrences) {
    return documents == 1 || occurrences == documents;
}

struct TermIndexEntry {
    std::uint64_t prefix = 0;  ///< sort_prefix of the block's first term
    std::uint64_t offset = 0;
};

/// A frequency (rounded up) and a document length (rounded down), both in the one-byte length code.
struct Impact {
    std::uint8_t frequency = 0;
    std::uint8_t length = 0;
};

/// For each posting that they cover, one of these has at least its frequency and at most its length.
using Impacts = std::array<Impact, 3>;

/// Stands for the width of the gaps in a block that has a bit for each document of its range instead.
inline constexpr std::uint8_t bit_set_width = 0xFF;

/// Of such a block, from the byte of the first document that it could hold to that of its last, and an even number.
constexpr std::size_t bit_set_bytes(std::uint32_t lowest, std::uint32_t last) {
    return (last / 8 - lowest / 8 + 2) / 2 * std::size_t{2};
}

/// Describes one block, or the tail, of a list that has at least one full block.
struct SkipEntry {
    std::uint32_t last_document = 0;
    std::uint32_t postings_offset = 0;      ///< from the list's start, in units of 2 bytes; of 16 in version 1
    std::uint64_t first_position : 48 = 0;  ///< the offset of its block of positions times 128, plus its index there
    std::uint64_t gap_patches : 8 = 0;
    std::uint64_t frequency_patches : 8 = 0;
    std::uint8_t gap_width = 0;  ///< or `bit_set_width`
    std::uint8_t frequency_width = 0;
    Impacts impacts{};
};

inline constexpr std::uint32_t max_block_documents = 32;

struct DocumentIndexEntry {
    std::uint32_t first_document = 0;
    std::uint32_t documents = 0;
    std::uint64_t offset = 0;
};

/// Consecutive documents that one segment holds.
struct DocumentSpan {
    std::uint32_t first_document = 0;
    std::uint32_t documents = 0;
    std::uint32_t first_block = 0;
    std::uint32_t blocks = 0;
    std::uint64_t first_row = 0;  ///< how many documents the segment holds before it
};

/// Which segment of a slice holds the span that starts at a document.
struct SpanRange {
    std::uint32_t first_document = 0;
    std::uint32_t range = 0;
};

inline constexpr std::uint32_t rows_per_bound = 128;

/// Column values from `low` to `high`. It starts with none.
struct NumberBounds {
    std::int64_t low = INT64_MAX;
    std::int64_t high = INT64_MIN;

    [[nodiscard]] bool contains(std::int64_t value) const { return value >= low && value <= high; }
};

/// The top 48 bits of an id's hash, and its document.
struct [[gnu::packed]] IdEntry {
    std::uint64_t hash : 48;
    std::uint32_t document;

    [[nodiscard]] static IdEntry of(std::uint64_t id_hash, std::uint32_t document) { return {id_hash >> 16, document}; }
    [[nodiscard]] unsigned __int128 order() const { return static_cast<unsigned __int128>(hash) << 32 | document; }
};

/// Describes 128 packed ids. Their hashes are split into these low bits and the steps between the rest.
struct IdIndexEntry {
    std::uint64_t last_hash = 0;
    std::uint64_t offset = 0;
};
inline constexpr unsigned id_low_bits = 20;

static_assert(sizeof(SectionEntry) == 40 && sizeof(SegmentTrailer) == 40 && sizeof(SkipEntry) == 24 &&
              sizeof(DocumentSpan) == 24 && sizeof(IdEntry) == 10);

}  // namespace mpindex
