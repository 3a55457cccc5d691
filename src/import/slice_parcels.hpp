#pragma once

#include <functional>
#include <string>
#include <vector>

#include "import/bands.hpp"
#include "index/document_block.hpp"
#include "index/manifest.hpp"
#include "invert/parcel.hpp"
#include "invert/run_writer.hpp"
#include "invert/segment_builder.hpp"

namespace mpindex {

/// Turns the bands of one slice into the parcels that parsers would have sent its inverters.
class SliceParcels {
public:
    /// `source` is what the index calls the file. The arguments must outlive it.
    SliceParcels(const Bands& bands, std::uint32_t first_band, std::uint32_t ranges, const IndexSettings& settings,
                 const std::string& source, const MergeResources& resources);

    /// Bands come in order. Throws Error for a document whose frequencies add up to more than an index can hold.
    void add_band(std::uint32_t band);

    [[nodiscard]] const Counts& counts() const { return counts_; }
    /// How many of the file's lists have postings in the slice.
    [[nodiscard]] std::uint64_t lists() const { return lists_; }
    [[nodiscard]] std::vector<PlacedParcel> take(std::uint32_t range) { return std::move(parcels_[range]); }

private:
    struct Totals {
        std::uint32_t length = 0;
        std::uint32_t distinct_terms = 0;
        std::uint64_t squared_weights = 0;
    };

    [[nodiscard]] std::uint32_t base_of(std::uint32_t band) const {
        return (band - first_band_) * bands_.band_documents();
    }
    void total_documents(std::uint32_t band);
    void write_runs(std::uint32_t band, std::span<const BandPart> parts);
    void write_documents(std::uint32_t band);

    const Bands& bands_;
    std::uint32_t first_band_;
    const IndexSettings& settings_;
    const std::string& source_;
    const MergeResources& resources_;
    BlobStore store_;
    std::vector<std::vector<PlacedParcel>> parcels_;  // by range
    Counts counts_;
    std::uint64_t lists_ = 0;
    std::vector<RunWriter::Posting> postings_;  // of one part

    // Of the current band's documents.
    std::vector<Totals> totals_;
    std::vector<std::uint8_t> norms_;
};

}  // namespace mpindex
