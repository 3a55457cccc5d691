#pragma once

#include <deque>
#include <optional>
#include <ranges>

#include "index/deletions.hpp"
#include "index/document_table.hpp"
#include "index/held_commit.hpp"
#include "index/manifest.hpp"
#include "index/slice_segments.hpp"
#include "index/term_cursor.hpp"

namespace mpindex {

/// One slice, with document numbers that count from its start. It opens each file when that is first needed, so any
/// call may throw CorruptFile or IoError. Any number of threads may read it.
class SliceReader {
public:
    /// `from` is an open folder that `index` counts from, and must outlive the reader.
    SliceReader(const fs::path& index, SliceInfo info, const IndexSettings& settings, const File* from = nullptr);

    [[nodiscard]] const SliceInfo& info() const { return info_; }
    [[nodiscard]] PostingsLevel level() const { return level_; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(info_.counts.documents); }
    [[nodiscard]] const SegmentFile& segment(std::size_t range) const { return segments_[range]; }
    [[nodiscard]] auto segments() const {
        return std::views::iota(0UZ, segments_.size()) |
               std::views::transform([this](std::size_t range) -> const SegmentFile& { return segments_[range]; });
    }
    [[nodiscard]] const DocumentTable& documents() const { return documents_; }

    /// The segment whose range holds a term or an id with this hash.
    [[nodiscard]] const SegmentFile& segment_for(std::uint64_t hash) const {
        return segments_[range_of(hash, static_cast<std::uint32_t>(segments_.size()))];
    }

    [[nodiscard]] std::optional<TermInfo> find_term(std::string_view term, std::uint32_t field = 0) const;

    /// The document with this id, unless it is deleted.
    [[nodiscard]] std::optional<std::uint32_t> find_id(std::string_view id) const;

    /// A bit per document, lowest first; empty if none is deleted.
    [[nodiscard]] std::string_view deletions() const { return deletions_.bitmap(); }
    [[nodiscard]] bool is_deleted(std::uint32_t document) const { return has_document(deletions(), document); }
    [[nodiscard]] const Deletions& deleted() const { return deletions_; }

    /// The totals of the documents in `bitmap`, read from their rows.
    [[nodiscard]] Counts counts_of(std::string_view bitmap) const;

    void release_pages() const { segments_.release_pages(); }

private:
    SliceInfo info_;
    PostingsLevel level_;
    Schema schema_;
    SliceSegments segments_;
    DocumentTable documents_;
    Deletions deletions_;
};

struct DocumentAddress {
    const SliceReader* slice = nullptr;
    std::uint32_t document = 0;
};

/// One commit of an index. Later commits do not change what it sees, nor does moving the folder. It reads the manifest
/// alone until more is needed. Any number of threads may read it.
class IndexReader {
public:
    /// Throws Error if `folder` holds no finished index, and CorruptFile if that is damaged.
    explicit IndexReader(const fs::path& folder);

    /// For slices that need not be committed yet, and that the caller keeps from being removed.
    IndexReader(const fs::path& folder, Manifest manifest);

    [[nodiscard]] const fs::path& folder() const { return folder_.path(); }
    [[nodiscard]] const Manifest& manifest() const { return manifest_; }
    [[nodiscard]] const IndexSettings& settings() const { return manifest_.settings; }
    [[nodiscard]] const std::deque<SliceReader>& slices() const { return slices_; }

    /// The slices that the index has in `range`, and their numbers.
    [[nodiscard]] auto slice_numbers(SliceRange range) const {
        const std::size_t end = std::min(range.end, slices_.size());
        return std::views::iota(std::min(range.first, end), end);
    }
    [[nodiscard]] auto slices_in(SliceRange range) const {
        return slice_numbers(range) |
               std::views::transform([this](std::size_t number) -> const SliceReader& { return slices_[number]; });
    }

    /// The totals of all slices, without the deleted documents.
    [[nodiscard]] Counts live_totals() const;

    [[nodiscard]] std::optional<DocumentAddress> find_id(std::string_view id) const;

    /// Where the document with this number in the whole index is.
    [[nodiscard]] DocumentAddress address_of(std::uint64_t number) const;

private:
    void list_slices();

    std::optional<HeldCommit> commit_;
    File folder_;
    Manifest manifest_;
    std::deque<SliceReader> slices_;
};

/// Keeps the mapped pages of a long walk over an index from piling up as this process's memory.
class PageReleaser {
public:
    explicit PageReleaser(const IndexReader& index) : index_(index) {}

    void note_read(std::uint64_t bytes) {
        unreleased_bytes_ += bytes;
        if (unreleased_bytes_ < (std::uint64_t{32} << 20)) return;
        unreleased_bytes_ = 0;
        for (const SliceReader& slice : index_.slices()) slice.release_pages();
    }

private:
    const IndexReader& index_;
    std::uint64_t unreleased_bytes_ = 0;
};

}  // namespace mpindex
