#include "update/id_lookup.hpp"

#include <algorithm>
#include <numeric>

#include "index/name_seeker.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t most_lookup_bytes = std::uint64_t{256} << 20;

/// Reads the ids of rising documents of one slice.
class RisingIds {
public:
    RisingIds(const fs::path& index, const SliceInfo& slice, const IndexSettings& settings)
        : reader_(index, slice, settings) {}

    /// Empty if the document is deleted.
    [[nodiscard]] std::string id_of(std::uint32_t document) {
        if (reader_.is_deleted(document)) return {};
        if (!names_.reaches(document)) open_block(document);
        return names_.seek(document).id();
    }

private:
    void open_block(std::uint32_t document) {
        // The system maps the pages around each one that is touched.
        constexpr std::uint64_t mapped_around = 64 << 10;
        constexpr std::uint64_t most_mapped = 8 << 20;
        if (mapped_bytes_ > most_mapped) {
            reader_.release_pages();
            mapped_bytes_ = 0;
        }
        const DocumentBlock block = reader_.documents().block_of(document);
        const auto at = reinterpret_cast<std::uintptr_t>(block.names.data());
        mapped_bytes_ += block.names.size() + std::min(at - std::exchange(last_address_, at), mapped_around);
        names_.open(block);
    }

    SliceReader reader_;
    NameSeeker names_;
    std::uintptr_t last_address_ = 0;
    std::uint64_t mapped_bytes_ = 0;
};

}  // namespace

// Half of the memory is for the ids, and half for what else is held for each document, by the caller too.
IdLookup::IdLookup(const fs::path& index, const Manifest& manifest, std::uint64_t memory_bytes)
    : index_(index),
      manifest_(manifest),
      most_id_bytes_(std::min(memory_bytes, most_lookup_bytes) / 2),
      batch_size_(std::max<std::size_t>(most_id_bytes_ / 32, 1)) {}

void IdLookup::visit(std::span<const SliceDocument> documents, const Visit& take) {
    for (std::size_t first = 0; first < documents.size();) {
        const std::span batch = documents.subspan(first, std::min(batch_size_, documents.size() - first));
        if (!read(batch)) continue;
        for (const Extent id : extents_) {
            take(first++,
                 id.bytes > 0 ? std::optional(std::string_view(ids_).substr(id.offset, id.bytes)) : std::nullopt);
        }
    }
}

bool IdLookup::read(std::span<const SliceDocument> documents) {
    std::vector<std::uint32_t> order(documents.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t place) { return documents[place]; });
    ids_.clear();
    extents_.resize(documents.size());
    for (std::size_t done = 0; done < order.size();) {
        const std::uint32_t slice = documents[order[done]].slice;
        RisingIds rising(index_, manifest_.slices[slice], manifest_.settings);
        for (; done < order.size() && documents[order[done]].slice == slice; ++done) {
            const std::string id = rising.id_of(documents[order[done]].document);
            if (done > 0 && ids_.size() + id.size() > most_id_bytes_) {
                batch_size_ = done - done / 4;
                return false;
            }
            extents_[order[done]] = {static_cast<std::uint32_t>(ids_.size()), static_cast<std::uint32_t>(id.size())};
            ids_ += id;
        }
    }
    return true;
}

}  // namespace mpindex
