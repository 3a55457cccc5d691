#pragma once

#include <shared_mutex>
#include <unordered_map>

#include "index/document_bitmap.hpp"
#include "index/load_once.hpp"
#include "index/term_cursor.hpp"
#include "mpindex/slice_range.hpp"

namespace mpindex {

/// A slice's deleted documents, and what they leave of its lists. Any number of threads may use it.
class Deletions {
public:
    /// `folder` is the slice's. Both must outlive it. The bitmap is read on first use, which may throw CorruptFile.
    Deletions(const FilePlace& folder, const SliceInfo& slice) : folder_(folder), slice_(slice) {}

    [[nodiscard]] std::string_view bitmap() const {
        if (slice_.deleted == 0) return {};
        load_once(loading_, is_loaded_, [this] { load_bitmap(); });
        return bitmap_;
    }

    /// A list's counts without the deleted documents. It may read the whole list.
    [[nodiscard]] ListCounts live_counts(const TermInfo& list) const {
        return slice_.deleted == 0 ? ListCounts{list.documents, list.occurrences} : count(list);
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

    void load_bitmap() const;
    [[nodiscard]] ListCounts count(const TermInfo& list) const;

    const FilePlace& folder_;
    const SliceInfo& slice_;
    mutable std::mutex loading_;
    mutable std::atomic<bool> is_loaded_ = false;
    mutable std::string bitmap_;
    mutable std::vector<std::uint32_t> few_;  // the same documents, if there are few enough to seek each in a long list
    mutable std::shared_mutex mutex_;
    mutable std::unordered_map<ListPlace, ListCounts, HashOfPlace> remembered_;
};

}  // namespace mpindex
