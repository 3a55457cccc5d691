#pragma once

#include "index/index_reader.hpp"
#include "invert/segment_builder.hpp"

namespace mpindex {

/// A slice that is being merged into another, and the new numbers of its documents.
class SourceSlice {
public:
    /// `losers` has a bit for each document that is to be listed as a duplicate, or is empty.
    /// The survivors are numbered from `base`.
    SourceSlice(const SliceReader& reader, std::string losers, std::uint32_t base);

    [[nodiscard]] const SliceReader& reader() const { return *reader_; }
    [[nodiscard]] std::string_view losers() const { return losers_; }
    [[nodiscard]] std::uint32_t survivors() const { return number_of(reader_->size()) - base_; }

    [[nodiscard]] bool survives(std::uint32_t document) const {
        return dropped_.empty() || (dropped_[document / 64] >> document % 64 & 1) == 0;
    }

    /// The new number of the first survivor from `document` on.
    [[nodiscard]] std::uint32_t number_of(std::uint32_t document) const {
        if (dropped_.empty()) return base_ + document;
        const std::uint64_t earlier = dropped_[document / 64] & ((std::uint64_t{1} << document % 64) - 1);
        return base_ + document - dropped_before_[document / 64] - count_bits(earlier);
    }

private:
    const SliceReader* reader_;
    std::string losers_;
    std::uint32_t base_;
    std::vector<std::uint64_t> dropped_;  // empty if all survive
    std::vector<std::uint32_t> dropped_before_;
};

struct TermRange {
    std::uint32_t number = 0;
    std::uint32_t count = 1;
};

/// Writes one segment of the slice that `sources` become, and adds what it holds to `counts`.
/// `file` is empty, and is the caller's to sync.
[[nodiscard]] SegmentInfo rewrite_segment(File& file, std::span<const SourceSlice> sources, TermRange range,
                                          const IndexSettings& settings, const MergeResources& resources,
                                          Counts& counts);

}  // namespace mpindex
