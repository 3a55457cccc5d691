#pragma once

#include "index/index_reader.hpp"
#include "index/name_seeker.hpp"

namespace mpindex {

/// Looks up ids by document number, fastest in ascending order, when it decodes each block once. Use from one thread.
class IdReader {
public:
    explicit IdReader(const IndexReader& index) : index_(index) {}

    /// Valid until the next call.
    [[nodiscard]] std::string_view id(std::uint64_t document) { return id_at(place_of(document)); }

    /// Calls `visit(id)` for each of the documents, having fetched the rows of several at once.
    template <class Visit>
    void for_each_id(std::span<const std::uint64_t> documents, Visit visit) {
        for (; !documents.empty(); documents = documents.subspan(std::min(documents.size(), batch))) {
            for (const Place& place : fetch(documents.first(std::min(documents.size(), batch)))) visit(id_at(place));
        }
    }

private:
    static constexpr std::size_t batch = 16;

    struct Place {
        const SliceReader* slice = nullptr;
        DocumentTable::PlacedSpan span{};
        std::uint32_t document = 0;
    };

    /// Starts from the last place, whose span often holds this document too.
    [[nodiscard]] Place place_of(std::uint64_t document);
    [[nodiscard]] std::span<const Place> fetch(std::span<const std::uint64_t> documents);
    [[nodiscard]] std::string_view id_at(const Place& place);

    const IndexReader& index_;
    Place last_;
    std::array<Place, batch> fetched_;
    NameSeeker names_;
};

}  // namespace mpindex
