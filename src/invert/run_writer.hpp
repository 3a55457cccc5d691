#pragma once

#include <functional>
#include <span>

#include "base/spill_buffer.hpp"
#include "index/term_writer.hpp"
#include "invert/parcel.hpp"

namespace mpindex {

/// Packs a stream of integers into patched blocks, which run on from one term to the next.
class PackedStreamWriter {
public:
    /// The most that may be staged at once.
    static constexpr std::size_t max_batch = 8 * block_size;

    explicit PackedStreamWriter(const SpillPolicy& spill) : bytes_(spill) {}

    /// Put values here, and then call `commit` with their number.
    [[nodiscard]] std::uint32_t* stage() { return &staged_[held_]; }
    void commit(std::size_t count);

    /// Pads and writes the last block.
    SpillBuffer& finish();

private:
    SpillBuffer bytes_;
    std::size_t held_ = 0;
    std::array<std::uint32_t, max_batch + block_size + 16> staged_{};
};

/// Writes a run: for each term in byte order its counts, and four streams of the values that ListSource describes.
/// Terms stand whole, since front coding would save a tenth of the bytes but slow both ends.
/// A term may come several times in a row, with its parts in document order.
class RunWriter {
public:
    struct Posting {
        std::uint32_t document;
        std::uint32_t frequency;
    };

    RunWriter(PostingsLevel level, const SpillPolicy& spill);

    /// `term` must be padded. The part's values go to the streams, before or after this call.
    void add_entry(std::string_view term, const ListPart& part);

    /// Writes an entry with its values. `norms` has a byte for each document, and is null for a keyword. In a run with
    /// positions each posting must have the frequency 1, and stands at 0.
    void add_list(std::string_view term, std::span<const Posting> postings, const std::uint8_t* norms);

    [[nodiscard]] PackedStreamWriter& gaps() { return gaps_; }
    [[nodiscard]] PackedStreamWriter& frequencies() { return frequencies_; }
    [[nodiscard]] PackedStreamWriter& positions() { return positions_; }
    [[nodiscard]] SpillBuffer& lengths() { return lengths_; }

    /// Copies a part and its values, adding its base to its documents.
    template <ListSource Source>
    void copy_part(std::string_view term, ListPart part, Source& source) {
        part.last_document += part.base;
        add_entry(term, part);
        for (std::uint32_t left = part.documents; left > 0;) {
            const auto count = std::min<std::uint32_t>(left, PackedStreamWriter::max_batch);
            char* const lengths = lengths_.tail().room(count);
            source.read_postings(count, gaps_.stage(), frequencies_.stage(), reinterpret_cast<std::uint8_t*>(lengths));
            if (left == part.documents) *gaps_.stage() += part.base;
            gaps_.commit(count);
            frequencies_.commit(count);
            lengths_.tail().set_end(lengths + count);
            lengths_.settle();
            left -= count;
        }
        for (std::uint64_t left = level_ == PostingsLevel::positions ? part.occurrences : 0; left > 0;) {
            const std::size_t count = std::min<std::uint64_t>(left, PackedStreamWriter::max_batch);
            source.read_positions(count, positions_.stage());
            positions_.commit(count);
            left -= count;
        }
    }

    /// Ends the run, and returns the size of a parcel that holds it alone.
    std::uint64_t finish();

    /// Hands over that parcel in pieces, and starts another run.
    void drain(const std::function<void(std::string_view)>& consume);

private:
    [[nodiscard]] std::array<SpillBuffer*, 5> finished_parts();

    PostingsLevel level_;
    SpillBuffer terms_;
    PackedStreamWriter gaps_;
    PackedStreamWriter frequencies_;
    SpillBuffer lengths_;
    PackedStreamWriter positions_;
};

}  // namespace mpindex
