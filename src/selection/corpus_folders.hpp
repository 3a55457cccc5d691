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

    /// Several if more than one folder has the file, and their names do not tell which is meant. Throws Error if none
    /// has it.
    [[nodiscard]] std::vector<FoundFile> find(std::string_view source) const;

private:
    struct Folder {
        fs::path path;
        std::string name;  // its whole path, spelled as sources are
    };

    std::vector<Folder> folders_;
    std::string root_;
};

}  // namespace mpindex
