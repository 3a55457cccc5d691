#include "index/deletions.hpp"

#include <mutex>

#include "base/hash.hpp"
#include "index/postings_cursor.hpp"

namespace mpindex {
namespace {

constexpr std::size_t max_remembered_lists = 1 << 16;

}  // namespace

void Deletions::load_bitmap() const {
    const FilePlace place = folder_ / slice_.deletions_name();
    File file = place.open();
    bitmap_.resize((slice_.counts.documents + 7) / 8);
    if (file.size() != bitmap_.size() || file.read(bitmap_) != bitmap_.size() ||
        hash_bytes(bitmap_) != slice_.deletions_checksum) {
        place.fail("it does not match its checksum");
    }
    if (slice_.deleted > slice_.counts.documents / block_size) return;
    for_each_document(bitmap_, [&](std::uint32_t document) { few_.push_back(document); });
}

ListCounts Deletions::count(const TermInfo& list) const {
    ListCounts live{list.documents, list.occurrences};
    if (list.documents == 0) return live;
    const std::string_view deleted = bitmap();
    PostingsCursor cursor(list);
    const auto take_out = [&](std::uint32_t place) {
        --live.documents;
        live.occurrences -= cursor.frequency(place);
    };
    if (!few_.empty() && few_.size() < cursor.blocks()) {
        for (const std::uint32_t document : few_) {
            if (const std::optional<std::uint32_t> place = cursor.place_of(document)) take_out(*place);
        }
        return live;
    }
    for (std::uint32_t block = 0; block < cursor.blocks(); ++block) {
        cursor.load_block(block);
        const std::span<const std::uint32_t> documents = cursor.documents();
        for (std::uint32_t place = 0; place < documents.size(); ++place) {
            if (has_document(deleted, documents[place])) take_out(place);
        }
    }
    return live;
}

ListCounts Deletions::remembered_live_counts(const TermInfo& list) const {
    if (slice_.deleted == 0 || list.documents == 0 || list.inline_lists != nullptr) return live_counts(list);
    // Either offset alone may be that of the next list too, but each list moves one of them on.
    const ListPlace place{list.segment, list.postings_offset + list.skips_offset};
    {
        const std::shared_lock reading(mutex_);
        if (const auto found = remembered_.find(place); found != remembered_.end()) return found->second;
    }
    const ListCounts live = count(list);
    const std::scoped_lock writing(mutex_);
    if (remembered_.size() == max_remembered_lists) remembered_.clear();
    remembered_.emplace(place, live);
    return live;
}

}  // namespace mpindex
