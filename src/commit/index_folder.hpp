#pragma once

#include <optional>
#include <set>

#include "commit/slice_marker.hpp"

namespace mpindex {

/// The right to write to an index's folder. Everything is prepared in a staging folder, and published by renaming.
class IndexFolder {
public:
    enum class Use : bool { update, create };

    /// Locks the folder, completes a commit that was cut short, and removes what dead jobs left.
    /// Throws Error if another job is writing, or if `create` finds things that are no part of an index.
    IndexFolder(fs::path path, Use use);
    IndexFolder(const IndexFolder&) = delete;
    IndexFolder& operator=(const IndexFolder&) = delete;

    /// Removes what neither the commit nor a resume needs: all of it after `commit` or `settle`, and otherwise only
    /// what this job made.
    ~IndexFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] bool has_commit() const;
    /// Whether a commit was made here whose manifest is gone.
    [[nodiscard]] bool has_lost_manifest() const;
    [[nodiscard]] const fs::path& staging() const { return staging_; }

    /// Moves the synced files of a slice from a folder in staging to their place, where no reader looks yet.
    /// The folder is gone afterwards, or empty.
    void publish_slice(const fs::path& staged, const SliceInfo& slice);

    /// The same in two steps, so that many slices can wait for the disk together.
    void place_slice(const fs::path& staged, const SliceInfo& slice);
    void sync_slices(std::span<const SliceInfo> slices) const;

    /// Marks published slices, so that a later run with the same fingerprints can keep them.
    void mark(const SliceMarkers& markers);
    [[nodiscard]] const SliceMarkers& markers() const { return markers_; }

    /// Gives a slice of this folder a new bitmap of deleted documents.
    void set_deletions(SliceInfo& slice, std::string_view bitmap);

    /// Writes the list of skipped records, and completes `manifest` with its checksum.
    void stage_skipped(Manifest& manifest) const;

    /// Says that these finished slices have served: `commit` or `settle` removes their markers, and keeps all others.
    void spend(std::span<const SliceInfo> slices);

    /// The finished slices that are not spent, and so wait for another job.
    [[nodiscard]] std::vector<SliceInfo> waiting_slices() const;

    /// Ends a job that has found nothing to commit.
    void settle();

    /// Follows `stage_skipped`, unless the list is unchanged. An empty `log` leaves build.json as it is.
    void commit(const Manifest& manifest, std::string_view log);

    /// How many slices that `current` does not have stay on the disk, since a reader holds an earlier commit.
    [[nodiscard]] std::size_t slices_kept_for_readers(const Manifest& current) const;

private:
    void refuse_foreign_files() const;
    void lock();
    void complete_commit();
    [[nodiscard]] std::string spent_markers() const;
    void remove_markers(std::string_view names);
    void remove_unused_slices() const;
    void release() noexcept;

    fs::path path_;
    fs::path resume_;
    fs::path staging_;
    bool created_ = false;
    bool has_succeeded_ = false;
    SliceMarkers markers_;
    std::set<fs::path> made_;      // folders of slices, and bitmaps of deleted documents
    std::set<std::string> spent_;  // names of slices
    std::optional<File> lock_;
};

/// What is wrong with the list of skipped records of the current commit; empty if nothing is.
[[nodiscard]] std::string fault_in_skipped_list(const fs::path& index, const Manifest& manifest);

}  // namespace mpindex
