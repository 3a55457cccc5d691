#pragma once

#include <shared_mutex>
#include <unordered_map>

#include "index/document_bitmap.hpp"
#include "index/term_cursor.hpp"
#include "mpindex/slice_range.hpp"

namespace mpindex {

/// A slice's deleted documents, and what they leave of its lists. Any number of threads may use it.
class Deletions {
public:
    /// Reads the slice's bitmap, if it has one. Throws CorruptFile.
    Deletions(const fs::path& index, const SliceInfo& slice);

    [[nodiscard]] std::string_view bitmap() const { return bitmap_; }

    /// A list's counts without the deleted documents. It may read the whole list.
    [[nodiscard]] ListCounts live_counts(const TermInfo& list) const {
        return bitmap_.empty() ? ListCounts{list.documents, list.occurrences} : count(list);
    }

    /// The same, for a list that will be asked for again.
    [[nodiscard]] ListCounts remembered_live_counts(const TermInfo& list) const;

private:
    using ListPlace = std::pair<const SegmentFile*, std::uint64_t>;
    struct HashOfPlace {
        std::size_t operator()(const ListPlace& place) const {
            return std::hash<const SegmentFile*>{}(place.first) + place.second;
        }
    };

    [[nodiscard]] ListCounts count(const TermInfo& list) const;

    std::string bitmap_;
    std::vector<std::uint32_t> few_;  // the same documents, if there are few enough to seek each in a long list
    mutable std::shared_mutex mutex_;
    mutable std::unordered_map<ListPlace, ListCounts, HashOfPlace> remembered_;
};

}  // namespace mpindex
