#pragma once

#include <sys/types.h>

#include <functional>
#include <memory_resource>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/files/input_file.hpp"

namespace mpindex {

using FolderId = std::pair<dev_t, ino_t>;

struct FolderEntry {
    std::string_view name;  ///< a folder's ends with `/`, so that entries sort as the paths below them do
    mode_t mode = 0;        ///< of what a link leads to; 0 if it is broken
    FileStamp stamp;
    FolderId id;
};

/// The entries of one folder, in byte order. There may be millions, so it holds nothing but their names.
/// Boost's iterator would look each file up by its whole path, and once each for its type, size and time.
class Folder {
public:
    /// `path` ends with `/`. Throws IoError, as `for_each` does.
    explicit Folder(std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool has_name_starting(std::string_view start) const;
    void for_each(const std::function<void(const FolderEntry&)>& visit) const;

private:
    [[nodiscard]] FolderEntry examine(int folder, const char* name) const;

    std::string path_;
    std::pmr::monotonic_buffer_resource letters_;
    std::vector<char*> names_;
};

}  // namespace mpindex
