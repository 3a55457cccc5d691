#pragma once

#include "index/index_reader.hpp"
#include "index/survivor_numbers.hpp"
#include "invert/segment_builder.hpp"

namespace mpindex {

/// A slice that is being merged into another, and the new numbers of its documents.
class SourceSlice {
public:
    /// `losers` has a bit for each document that is to be listed as a duplicate, or is empty.
    /// The survivors are numbered from `base`.
    SourceSlice(const SliceReader& reader, std::string losers, std::uint32_t base)
        : reader_(&reader),
          losers_(std::move(losers)),
          base_(base),
          numbers_(reader.size(), {losers_, reader.deletions()}) {}

    [[nodiscard]] const SliceReader& reader() const { return *reader_; }
    [[nodiscard]] std::string_view losers() const { return losers_; }
    [[nodiscard]] std::uint32_t survivors() const { return numbers_.before(reader_->size()); }
    [[nodiscard]] bool survives(std::uint32_t document) const { return numbers_.survives(document); }

    /// The new number of the first survivor from `document` on.
    [[nodiscard]] std::uint32_t number_of(std::uint32_t document) const { return base_ + numbers_.before(document); }

private:
    const SliceReader* reader_;
    std::string losers_;
    std::uint32_t base_;
    SurvivorNumbers numbers_;
};

struct TermRange {
    std::uint32_t number = 0;
    std::uint32_t count = 1;
};

struct RewriteContext {
    const IndexSettings& settings;
    MergeResources resources;
    /// Whether a document of the index has this id. A skip that names any other loses the name.
    std::function<bool(std::string_view)> is_live;
};

/// Writes one segment of the slice that `sources` become, and adds what it holds to `counts`.
/// `file` is empty, and is the caller's to sync.
[[nodiscard]] SegmentInfo rewrite_segment(File& file, std::span<const SourceSlice> sources, TermRange range,
                                          const RewriteContext& context, Counts& counts);

}  // namespace mpindex
