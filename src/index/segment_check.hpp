#pragma once

#include <functional>

#include "index/index_reader.hpp"

namespace mpindex {

/// Sums that only all the segments of a slice together can be checked against.
struct SegmentTotals {
    std::uint64_t documents = 0;
    std::uint64_t ids = 0;
    std::uint64_t skipped = 0;
    std::uint64_t postings = 0;
    std::uint64_t occurrences = 0;

    // Each is added to by one structure and taken from by another, with a weight for each document, and must end at 0.
    std::uint64_t postings_balance = 0;
    std::uint64_t length_balance = 0;
    std::uint64_t id_balance = 0;
    std::uint64_t keyword_balance = 0;

    SegmentTotals& operator+=(const SegmentTotals& other);
};

/// Checks every byte and list of one segment. Throws CorruptFile. Calls `checkpoint`, which may throw, often.
[[nodiscard]] SegmentTotals check_segment(
    const SliceReader& slice, std::uint32_t range, const IndexSettings& settings,
    const std::function<void()>& checkpoint = [] {});

/// Throws CorruptFile unless the segments' sums agree with each other and with the manifest.
void check_totals(const fs::path& index, const SliceInfo& slice, const IndexSettings& settings,
                  const SegmentTotals& totals);

}  // namespace mpindex
