#include "update/duplicates.hpp"

#include <fmt/core.h>

#include <bit>
#include <memory>
#include <ranges>

#include "base/overlap.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "index/id_cursor.hpp"
#include "update/id_lookup.hpp"

namespace mpindex {
namespace {

/// What one task of the search found.
struct DuplicatesFound {
    std::uint64_t count = 0;
    std::map<std::uint64_t, std::vector<std::uint32_t>> losers;  ///< by slice
    SliceBitmaps bitmaps;                                        ///< of more losers
    /// A document's number, and the earlier one's.
    std::pair<std::uint64_t, std::uint64_t> first_repeat{UINT64_MAX, 0};
};

MPINDEX_SERIALIZE(DuplicatesFound, count, losers, bitmaps, first_repeat)

/// Looks for repeated ids in one range of hashes.
class DuplicateSearch {
public:
    DuplicateSearch(const Job& job, IdLookup& lookup, std::size_t first_new, Duplicates policy)
        : job_(job), lookup_(lookup), first_new_(first_new), policy_(policy) {}

    DuplicatesFound run(std::uint64_t range, std::uint64_t ranges) {
        open(range, ranges);
        const std::span new_cursors = std::span(cursors_).subspan(first_new_);
        for (IdMerger ids(new_cursors); !ids.done(); met_ = 0) {
            const std::uint64_t hash = ids.top().hash;
            for (std::size_t slice = 0; slice < first_new_; ++slice) {
                IdCursor& old = cursors_[slice];
                for (old.seek(hash); old.is_at(hash); old.next()) meet(slice, old.entry().document);
            }
            for (; !ids.done() && ids.top().hash == hash; ids.pop()) meet(first_new_ + ids.index(), ids.top().document);
        }
        compare_suspects();
        return std::move(found_);
    }

private:
    void open(std::uint64_t range, std::uint64_t ranges) {
        const std::vector<SliceInfo>& slices = job_.manifest.slices;
        segments_.resize(slices.size());
        std::vector<std::optional<IdCursor>> opened(slices.size());
        overlap_waits(slices.size(), [&](std::size_t i) {
            const auto part = static_cast<std::uint32_t>(range * slices[i].segments.size() / ranges);
            segments_[i] = std::make_unique<SegmentFile>(job_.index / slices[i].name() / segment_name(part),
                                                         slices[i].segments[part]);
            opened[i].emplace(*segments_[i], range, ranges);
        });
        cursors_.append_range(opened | std::views::transform([](auto& cursor) { return std::move(cursor).value(); }));
    }

    void checkpoint() const {
        job_.meter.check();
        if (!job_.memory.is_tight()) return;
        for (const auto& segment : segments_) segment->release_pages();
    }

    /// Takes the documents with one hash, in their order. Most hashes have one, whose id is never read.
    void meet(std::size_t slice, std::uint32_t document) {
        if (++ids_read_ % 65536 == 0) checkpoint();
        const SliceDocument met{static_cast<std::uint32_t>(slice), document};
        if (++met_ == 1) {
            first_ = met;
            return;
        }
        if (met_ == 2) suspect(first_, true);
        suspect(met, false);
    }

    void suspect(SliceDocument document, bool starts_hash) {
        suspects_.push_back(document);
        starts_hash_.push_back(starts_hash);
        if (suspects_.size() >= lookup_.batch_size()) compare_suspects();
    }

    void compare_suspects() {
        lookup_.visit(suspects_, [&](std::size_t index, std::optional<std::string_view> id) {
            if (starts_hash_[index]) holders_.clear();
            if (id) compare(suspects_[index], *id);
        });
        suspects_.clear();
        starts_hash_.clear();
    }

    void compare(SliceDocument document, std::string_view id) {
        const auto holder = holders_.find(id);
        if (holder == holders_.end()) {
            holders_.emplace(id, document);
            return;
        }
        const auto number = [&](SliceDocument each) { return job_.manifest.slices[each.slice].base + each.document; };
        found_.first_repeat = std::min(found_.first_repeat, {number(document), number(holder->second)});
        if (policy_ == Duplicates::last) std::swap(holder->second, document);
        ++found_.count;
        if (policy_ == Duplicates::fail) return;
        std::vector<std::uint32_t>& losers = found_.losers[document.slice];
        losers.push_back(document.document);
        // A bitmap is the smaller form once more than one document in 32 has lost.
        if (losers.size() <= job_.manifest.slices[document.slice].counts.documents / 32) return;
        for (const std::uint32_t loser : losers) mark_document(found_.bitmaps, job_.manifest, document.slice, loser);
        losers.clear();
    }

    const Job& job_;
    IdLookup& lookup_;
    std::size_t first_new_;
    Duplicates policy_;
    std::vector<std::unique_ptr<SegmentFile>> segments_;
    std::vector<IdCursor> cursors_;  // by slice
    std::uint64_t ids_read_ = 0;
    std::uint64_t met_ = 0;
    SliceDocument first_;
    std::vector<SliceDocument> suspects_;  // share a hash with another, and wait for their ids to be read
    std::vector<bool> starts_hash_;
    std::map<std::string, SliceDocument, std::less<>> holders_;  // of the ids with the current hash
    DuplicatesFound found_;
};

[[noreturn]] void refuse_duplicates(const Job& job, const DuplicatesFound& found, const SliceOrigins& origins) {
    const IndexReader index(job.index, job.manifest);
    DocumentName name;
    const auto place_of = [&](std::uint64_t number) {
        const DocumentAddress address = index.address_of(number);
        name = address.slice->documents().name(address.document);
        std::string place = printable(name.source) + (name.record > 0 ? fmt::format(" (record {})", name.record) : "");
        const auto origin = std::find_if(origins.rbegin(), origins.rend(), [&](const auto& each) {
            return job.manifest.slices[each.first].base <= number;
        });
        return origin == origins.rend() ? place : place + " of " + origin->second;
    };
    const std::string earlier = place_of(found.first_repeat.second);
    const std::string later = place_of(found.first_repeat.first);
    const bool is_from_path = name.id == numbered_id(name.source, name.record) || name.source.starts_with(name.id);
    throw Error(fmt::format(
        "the id \"{}\" stands in {} and again in {}{}; {}to keep only one document for each id, run again with "
        "--duplicates first or --duplicates last",
        printable(name.id), earlier, later,
        found.count > 1 ? fmt::format(", one of {} duplicates", with_commas(found.count)) : "",
        is_from_path
            ? "it was made from the file's name, so if these are different documents, give the files different names "
              "or name the ids with --id-field; "
            : ""));
}

}  // namespace

SliceBitmaps find_duplicates(Job& job, std::size_t first_new, Duplicates policy, const SliceOrigins& origins) {
    job.manifest.assign_bases(job.manifest.slices.empty() ? 0 : job.manifest.slices[0].base);
    job.share_manifest();
    // A range of hashes may be narrower than any segment's, so that each rank has one.
    std::uint64_t ranges = std::bit_floor(static_cast<std::uint64_t>(job.ranks.size()));
    for (const SliceInfo& slice : job.manifest.slices) ranges = std::max<std::uint64_t>(ranges, slice.segments.size());

    IdLookup lookup(job.index, job.manifest, job.memory.work() / 2);
    SliceBitmaps losers;
    DuplicatesFound all;
    const auto search = [&](std::uint64_t range) {
        job.timeline.enter(Activity::merge);
        std::string found = to_wire(DuplicateSearch(job, lookup, first_new, policy).run(range, ranges));
        job.timeline.enter(Activity::wait);
        return found;
    };
    job.share_tasks("finding duplicates", ranges, search, [&](std::uint64_t, const std::string& result) {
        const auto found = from_wire<DuplicatesFound>(result);
        all.first_repeat = std::min(all.first_repeat, found.first_repeat);
        for (const auto& [slice, documents] : found.losers) {
            for (const std::uint32_t document : documents) mark_document(losers, job.manifest, slice, document);
        }
        for (const auto& [slice, bitmap] : found.bitmaps) unite(losers[slice], bitmap);
        all.count += found.count;
    });
    if (all.count > 0 && policy == Duplicates::fail) refuse_duplicates(job, all, origins);
    return losers;
}

}  // namespace mpindex
