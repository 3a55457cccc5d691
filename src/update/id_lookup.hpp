#pragma once

#include <compare>

#include "index/index_reader.hpp"

namespace mpindex {

struct SliceDocument {
    std::uint32_t slice = 0;  ///< its number in the manifest
    std::uint32_t document = 0;

    auto operator<=>(const SliceDocument&) const = default;
};

/// Reads the ids of many scattered documents in bounded memory. It takes each batch in the order of the documents, so
/// that a block of names is mapped and decoded once for the batch, not once for each id.
class IdLookup {
public:
    /// Takes a document's place in the batch, and its id unless it is deleted.
    using Visit = std::function<void(std::size_t, std::optional<std::string_view>)>;

    IdLookup(const fs::path& index, const Manifest& manifest, std::uint64_t memory_bytes);

    /// How many documents are worth gathering for one call. It falls once ids turn out to be long.
    [[nodiscard]] std::size_t batch_size() const { return batch_size_; }

    /// Calls `take` for each of the documents, in the order given.
    void visit(std::span<const SliceDocument> documents, const Visit& take);

private:
    struct Extent {
        std::uint32_t offset = 0;
        std::uint32_t bytes = 0;  ///< 0 for a deleted document, since no id is empty
    };

    /// Returns false if the ids do not fit.
    [[nodiscard]] bool read(std::span<const SliceDocument> documents);

    const fs::path& index_;
    const Manifest& manifest_;
    std::size_t most_id_bytes_;
    std::size_t batch_size_;
    std::string ids_;
    std::vector<Extent> extents_;
};

}  // namespace mpindex
