#pragma once

#include <span>

#include "index/position_sums.hpp"
#include "search/matcher.hpp"

namespace mpindex {

/// Counts an exact phrase in many documents at once. Each occurrence of one of its words is an anchor, and each other
/// word drops the anchors beside which it does not stand. The loops run over the anchors of all the documents together,
/// since one for each document would mostly cost its own end.
class PhraseCounter {
public:
    /// `shifts` are the distances of a term's words from the anchor; here the first is 0. Cursors only move forward.
    void start(std::span<const std::uint32_t> documents, PostingsCursor& cursor, std::span<const std::int64_t> shifts);
    void narrow(PostingsCursor& cursor, std::span<const std::int64_t> shifts);

    /// Sets `out` to the documents that have the phrase, with its frequency for a score.
    void finish(Matches& out) const;

private:
    /// Fills `sums_` and `ranges_` for as many documents from `first` on as suit the cache, and returns their end.
    [[nodiscard]] std::uint32_t read_positions(PostingsCursor& cursor, std::uint32_t first);

    void add_anchors(std::uint32_t first, std::uint32_t end);

    /// Moves to `kept` the anchors in [first, end) that have a position at this distance, and returns their new end.
    [[nodiscard]] std::size_t keep_anchors(std::size_t first, std::size_t end, std::int64_t shift, std::size_t kept);

    void drop_documents_without_anchors();

    Buffer<std::uint32_t> documents_;
    Buffer<std::uint32_t> kept_;
    bool was_narrowed_ = false;        // so that many documents may have no anchor
    Buffer<std::uint32_t> owners_;     // of the anchors, as indexes in `documents_`
    Buffer<std::uint32_t> positions_;  // of the anchors
    PositionSums sums_;
    Buffer<PositionSums::Range> ranges_;  // by document
};

}  // namespace mpindex
