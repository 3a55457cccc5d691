#pragma once

// A reader holds a shared lock on its manifest. A writer gives the manifest that it replaces a second name, by which
// it and later writers find that lock. The locks belong to open files, so reader and writer may be one process.

#include <vector>

#include "index/manifest.hpp"

namespace mpindex {

/// The latest commit of an index, whose slices no writer removes while this lasts. It needs no right to write. Where
/// the file system has no locks, it protects nothing.
class HeldCommit {
public:
    /// Throws as `read_manifest` does.
    explicit HeldCommit(const fs::path& index);

    Manifest manifest;

private:
    std::optional<File> locked_;
};

/// For a writer, just before it replaces the manifest.
void retire_commit(const fs::path& index);

/// For a writer: the retired commits that readers still hold. It forgets the others.
[[nodiscard]] std::vector<Manifest> commits_still_read(const fs::path& index);

}  // namespace mpindex
