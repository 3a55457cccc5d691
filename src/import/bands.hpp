#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "import/ciff_reader.hpp"
#include "invert/blob.hpp"

namespace mpindex {

/// A stretch of one term's postings that lies in one band.
struct BandPart {
    std::string_view term;            ///< padded
    std::uint32_t earlier_bands = 0;  ///< the term's postings before this part lie in bands below this number
    std::uint32_t count = 0;
    std::string_view postings;  ///< pairs of varints: the document, counted from the band's first, and its frequency
};

/// A CIFF file gives every list before any document's length, and an index needs the lengths to write a list. So the
/// file is dealt, in one reading, into *bands* of consecutive documents, each small enough to be totalled in memory.
/// The bands wait in scratch.
class Bands {
public:
    Bands(std::uint32_t band_documents, std::uint64_t memory_bytes, const fs::path& scratch);

    [[nodiscard]] std::uint32_t band_documents() const { return band_documents_; }

    void begin_list() { earlier_bands_ = 0; }
    void add_postings(std::string_view term, std::span<const CiffPosting> postings);
    void add_document(std::uint32_t number, const CiffDocument& document);

    /// Ends the adding.
    void close();

    [[nodiscard]] std::uint64_t postings_in(std::uint32_t band) const { return bands_.at(band).postings; }

    /// Hands over the band's parts in the order of the file, as many at a time as fit in memory.
    void visit_parts(std::uint32_t band, const std::function<void(std::span<BandPart>)>& visit) const;
    void visit_documents(std::uint32_t band, const std::function<void(const CiffDocument&)>& visit) const;

    /// Gives back the band's memory and scratch.
    void drop(std::uint32_t band) { bands_.erase(band); }

private:
    struct Shelf {
        Bytes pending;
        std::vector<Blob> blobs;
    };

    struct Band {
        Shelf parts;
        Shelf documents;
        std::uint64_t postings = 0;
    };

    void count_pending(std::size_t bytes);

    std::uint32_t band_documents_;
    std::uint64_t batch_bytes_;
    BlobStore store_;
    std::map<std::uint32_t, Band> bands_;  // a header's count of documents is not to be trusted with memory
    std::uint64_t pending_bytes_ = 0;
    std::uint32_t earlier_bands_ = 0;
};

}  // namespace mpindex
