#pragma once

#include <optional>

#include "index/manifest.hpp"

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

    /// Removes all that neither the commit nor a resume needs.
    ~IndexFolder();

    [[nodiscard]] bool has_commit() const;
    [[nodiscard]] const fs::path& staging() const { return staging_; }

    /// Moves the synced files of a slice from a folder in staging to their place, where no reader looks yet.
    void publish_slice(const fs::path& staged, const SliceInfo& slice) const;

    /// Gives a slice of this folder a new bitmap of deleted documents.
    void set_deletions(SliceInfo& slice, std::string_view bitmap) const;

    /// Writes the list of skipped records, and completes `manifest` with its checksum.
    void stage_skipped(Manifest& manifest) const;

    /// Follows `stage_skipped`, unless the list is unchanged. An empty `log` leaves build.json as it is.
    void commit(const Manifest& manifest, std::string_view log);

private:
    void refuse_foreign_files() const;
    void lock();
    void complete_commit();
    void remove_unused_slices() const;
    void release() noexcept;

    fs::path path_;
    fs::path resume_;
    fs::path staging_;
    bool created_ = false;
    std::optional<File> lock_;
};

/// Where the list of skipped records of the current commit is: a commit that was cut short may not have moved it yet.
/// Nothing if that commit has no list and may not have removed the old one.
[[nodiscard]] std::optional<fs::path> skipped_list_path(const fs::path& index);

}  // namespace mpindex
