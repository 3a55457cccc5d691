#pragma once

// From the sorted addresses of a batch to the values of a run, a vector at a time and whatever terms they belong to.

#include <array>
#include <cstdint>
#include <span>

namespace mpindex {

/// Marks the last occurrence of a term. As a signed number, that then lies before every document.
inline constexpr std::uint32_t term_end = 1U << 31;

inline constexpr unsigned page_bits = 10;

/// What is known of each page of addresses.
struct Pages {
    const std::int32_t* document_addresses;
    const std::uint32_t* documents;  ///< each with its norm in the top byte
};

/// The most that one call takes, and how many values past its last it may read or overwrite in any array.
inline constexpr std::size_t occurrences_at_once = 1024;
inline constexpr std::size_t occurrence_overrun = 16;

template <class T>
using OccurrenceArray = std::array<T, occurrences_at_once + 2 * occurrence_overrun>;

/// The first occurrence of each posting. The last waits for the next, which gives its frequency.
struct PostingStarts {
    std::size_t count = 0;
    OccurrenceArray<std::uint32_t> places;     ///< among the occurrences
    OccurrenceArray<std::uint32_t> addresses;  ///< with `term_end` if the posting is a term's first
};

/// Gives the position gaps of `count` occurrences from `first` on, and appends the postings that start among them.
void find_positions(const std::uint32_t* occurrences, std::uint32_t first, std::uint32_t count, Pages pages,
                    std::uint32_t* gaps, PostingStarts& starts);

/// Where `find_postings` writes, and how far it has come.
struct PostingValues {
    std::uint32_t* gaps = nullptr;
    std::uint32_t* frequencies = nullptr;  ///< less one
    std::uint8_t* norms = nullptr;

    /// For each term that starts: the number of its first posting, and one more than the last document before it.
    std::uint32_t* term_postings = nullptr;
    std::uint32_t* term_documents_before = nullptr;
    std::uint32_t postings = 0;
    std::uint32_t next_document = 0;

    /// The postings of the last call that have a frequency above 1.
    std::size_t repeated = 0;
    OccurrenceArray<std::uint32_t> repeated_documents;
    OccurrenceArray<std::uint32_t> repeats;
};

/// Takes all postings but the last out of `starts`, and returns their number.
std::size_t find_postings(PostingStarts& starts, Pages pages, PostingValues& values);

}  // namespace mpindex
