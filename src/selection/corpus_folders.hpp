#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"

namespace mpindex {

/// Says where the files that an index names lie now.
class CorpusFolders {
public:
    struct FoundFile {
        fs::path path;
        std::string source;  ///< shorter than the one asked for if that is a member of this archive
    };

    /// `root` is the name of the folder whose files have no folder's name in front. Throws Error if a path is absent.
    CorpusFolders(const std::vector<std::string>& paths, std::string root);

    /// Throws Error if no folder has the file, or if two have it and their names do not tell which is meant.
    [[nodiscard]] FoundFile find(std::string_view source) const;

private:
    struct Folder {
        fs::path path;
        std::string name;  // its whole path, spelled as sources are
    };

    std::vector<Folder> folders_;
    std::string root_;
};

}  // namespace mpindex
