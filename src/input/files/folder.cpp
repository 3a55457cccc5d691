#include "input/files/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/overlap.hpp"

namespace mpindex {

Folder::Folder(std::string path) : path_(std::move(path)) {
    const auto close = [](DIR* folder) { closedir(folder); };
    const std::unique_ptr<DIR, decltype(close)> folder(opendir(path_.c_str()));
    if (!folder) throw_io_error("open", path_);
    std::vector<char*> untyped;
    for (errno = 0; const dirent* found = readdir(folder.get()); errno = 0) {
        const std::string_view name = found->d_name;
        if (name == "." || name == "..") continue;
        // With room for a slash.
        char* const kept = names_.emplace_back(static_cast<char*>(letters_.allocate(name.size() + 2, 1)));
        kept[name.copy(kept, name.size())] = found->d_type == DT_DIR ? '/' : '\0';
        kept[name.size() + 1] = '\0';
        if (found->d_type == DT_UNKNOWN || found->d_type == DT_LNK) untyped.push_back(kept);
    }
    if (errno != 0) throw_io_error("read", path_);
    overlap_waits(untyped.size(), [&](std::size_t i) {
        const FolderEntry entry = examine(dirfd(folder.get()), untyped[i]);
        if (S_ISDIR(entry.mode)) untyped[i][entry.name.size()] = '/';
    });
    std::sort(names_.begin(), names_.end(), [](const char* a, const char* b) { return std::strcmp(a, b) < 0; });
}

FolderEntry Folder::examine(int folder, const char* name) const {
    struct stat status{};
    const bool exists = fstatat(folder, name, &status, 0) == 0;
    if (!exists && errno != ENOENT && errno != ELOOP && errno != ENOTDIR) throw_io_error("examine", path_ + name);
    return {name, status.st_mode, FileStamp::of(status), {status.st_dev, status.st_ino}};
}

bool Folder::has_name_starting(std::string_view start) const {
    return std::ranges::any_of(names_, [&](std::string_view name) { return name.starts_with(start); });
}

void Folder::for_each(const std::function<void(const FolderEntry&)>& visit) const {
    constexpr std::size_t most_at_once = 4096;
    std::vector<FolderEntry> entries;
    for (std::size_t first = 0; first < names_.size(); first += entries.size()) {
        entries.resize(std::min(most_at_once, names_.size() - first));
        {
            // Closed before the visits, or a deep tree would hold a file open for each level.
            const File folder = File::open(path_);
            overlap_waits(entries.size(),
                          [&](std::size_t i) { entries[i] = examine(folder.descriptor(), names_[first + i]); });
        }
        for (const FolderEntry& entry : entries) visit(entry);
    }
}

}  // namespace mpindex
