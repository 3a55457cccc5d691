#include "input/files/walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <map>
#include <set>

#include "base/overlap.hpp"
#include "input/files/file_names.hpp"
#include "input/files/unpacker.hpp"

namespace mpindex {
namespace {

using FolderId = std::pair<dev_t, ino_t>;

struct FolderEntry {
    std::string name;  ///< a folder's ends with `/`, so that entries sort as the paths below them do
    mode_t mode = 0;   ///< 0 for a broken link
    FileStamp stamp;
    FolderId id;
};

/// Boost's iterator would look each file up by its whole path, and once each for its type, size and time.
std::vector<FolderEntry> list_folder(const std::string& path) {
    const auto close = [](DIR* folder) { closedir(folder); };
    const std::unique_ptr<DIR, decltype(close)> folder(opendir(path.c_str()));
    if (!folder) throw_io_error("open", path);
    std::vector<FolderEntry> entries;
    for (errno = 0; const dirent* found = readdir(folder.get()); errno = 0) {
        const std::string_view name = found->d_name;
        if (name != "." && name != "..") entries.push_back({std::string(name)});
    }
    if (errno != 0) throw_io_error("read", path);
    overlap_waits(entries.size(), [&](std::size_t i) {
        std::string name = std::move(entries[i].name);
        struct stat status {};
        const bool exists = fstatat(dirfd(folder.get()), name.c_str(), &status, 0) == 0;
        if (!exists && errno != ENOENT && errno != ELOOP && errno != ENOTDIR) throw_io_error("examine", path + name);
        if (S_ISDIR(status.st_mode)) name += '/';
        entries[i] = {std::move(name), status.st_mode, FileStamp::of(status), {status.st_dev, status.st_ino}};
    });
    std::sort(entries.begin(), entries.end(),
              [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
    return entries;
}

bool has_entry(const std::vector<FolderEntry>& entries, std::string_view name) {
    return std::any_of(entries.begin(), entries.end(),
                       [&](const FolderEntry& entry) { return entry.name.starts_with(name); });
}

struct Argument {
    std::string path;
    std::string name;
    struct stat status {};
};

/// Arguments go by their last part, unless two would then be confused.
std::vector<Argument> name_arguments(const std::vector<std::string>& paths) {
    std::vector<Argument> arguments;
    std::map<std::string, std::size_t> uses;
    for (const std::string& path : paths) {
        Argument argument{path, path == "-" ? "stdin" : std::string(base_name(path))};
        if (path != "-" && (stat(path.c_str(), &argument.status) != 0 || access(path.c_str(), R_OK) != 0)) {
            throw_io_error("read", path);
        }
        if (S_ISDIR(argument.status.st_mode)) {
            argument.name = fs::absolute(path + "/").lexically_normal().parent_path().filename().string();
            if (!path.ends_with('/')) argument.path += '/';
        }
        ++uses[argument.name];
        arguments.push_back(std::move(argument));
    }
    for (Argument& argument : arguments) {
        if (uses[argument.name] == 1) continue;
        if (argument.path == "-" && std::count(paths.begin(), paths.end(), "-") > 1) {
            throw UsageError("standard input (-) can be named only once");
        }
        argument.name = member_name(argument.path);
        while (argument.name.ends_with('/')) argument.name.pop_back();
    }
    return arguments;
}

class FolderWalk {
public:
    FolderWalk(const InputOptions& options, const fs::path& output, const std::function<void(InputFile)>& visit)
        : options_(options), visit_(visit) {
        struct stat status {};
        if (stat(output.c_str(), &status) == 0) output_ = {status.st_dev, status.st_ino};
    }

    void walk_argument(const Argument& argument, bool keeps_name) {
        if (S_ISDIR(argument.status.st_mode)) {
            root_ = argument.path;
            is_trec_.reset();
            seen_ = {{argument.status.st_dev, argument.status.st_ino}};
            return walk(root_, keeps_name ? argument.name + '/' : "", list_folder(root_));
        }
        InputFile file{.path = argument.path, .source = argument.name, .named = true};
        if (!S_ISREG(argument.status.st_mode) || argument.path == "/dev/stdin" ||
            argument.path.starts_with("/dev/fd/")) {
            file.storage = Storage::pipe;
        } else if (is_selected(argument.path, options_)) {
            file.stamp = FileStamp::of(argument.status);
            file.size = file.stamp.size;
        } else {
            return add_tally(tallies, tallies::filtered);
        }
        visit_(std::move(file));
    }

    std::vector<Tally> tallies;

private:
    void walk(const std::string& path, const std::string& source, const std::vector<FolderEntry>& entries) {
        const bool is_beir = (has_entry(entries, "corpus.") || has_entry(entries, "corpus/")) &&
                             (has_entry(entries, "queries.jsonl") || has_entry(entries, "qrels/"));
        for (const FolderEntry& entry : entries) {
            const bool is_folder = S_ISDIR(entry.mode);
            if (is_folder && entry.id == output_) continue;
            InputFile file{.path = path + entry.name, .source = source + entry.name};
            if (is_folder) file.source.pop_back();
            if (!options_.hidden && is_hidden(entry.name)) {
                add_tally(tallies, tallies::hidden);
                continue;
            }
            if (is_folder ? is_excluded(file.source, options_) : !is_selected(file.source, options_)) {
                add_tally(tallies, tallies::filtered);
                continue;
            }
            const std::string_view name = entry.name;
            if (is_beir && (name.starts_with("queries.") || name.starts_with("qrels") || name.starts_with("topics."))) {
                file.skip = {reasons::companion, beir_companion_cause};
            } else if (is_folder) {
                file.skip = enter(file, entry.id);
                if (!file.skip) continue;
            } else {
                examine(entry, file);
            }
            visit_(std::move(file));
        }
    }

    FileSkip enter(const InputFile& folder, const FolderId& id) {
        if (!seen_.insert(id).second)
            return {reasons::repeated_folder, "a link leads to the same folder by another path"};
        const std::vector<FolderEntry> entries = list_folder(folder.path);
        const bool is_finished = has_entry(entries, "manifest.json") && has_entry(entries, "slice-");
        if (is_finished || (has_entry(entries, "resume/") && fs::exists(folder.path + "resume/lock"))) {
            return {reasons::companion, "the folder is an index"};
        }
        walk(folder.path, folder.source + '/', entries);
        return {};
    }

    void examine(const FolderEntry& entry, InputFile& file) {
        if (entry.mode == 0) {
            file.skip = {reasons::broken_link, "the link leads nowhere; mend it, or leave it out with --exclude"};
        } else if (!S_ISREG(entry.mode)) {
            file.skip = {reasons::not_a_file, "pipes and devices are read only when named"};
        } else if (is_trec_companion(file.source) && is_trec_collection()) {
            file.skip = {reasons::companion, trec_companion_cause};
        } else {
            file.stamp = entry.stamp;
            file.size = entry.stamp.size;
        }
    }

    bool is_trec_collection() {
        if (!is_trec_) {
            std::set<FolderId> seen;
            is_trec_ = starts_with_trec(root_, seen);
        }
        return *is_trec_;
    }

    /// Judges by the largest file of each of the first few folders.
    bool starts_with_trec(const std::string& path, std::set<FolderId>& seen) const {
        constexpr std::size_t most_folders = 16;
        InputFile largest;
        for (const FolderEntry& entry : list_folder(path)) {
            const std::string inner = path + entry.name;
            if (is_hidden(entry.name) || entry.id == output_ || is_excluded(inner.substr(root_.size()), options_))
                continue;
            if (S_ISDIR(entry.mode)) {
                if (seen.size() < most_folders && seen.insert(entry.id).second && starts_with_trec(inner, seen))
                    return true;
            } else if (S_ISREG(entry.mode) && entry.stamp.size > largest.size && !is_trec_companion(inner)) {
                largest = {.path = inner, .source = entry.name, .stamp = entry.stamp, .size = entry.stamp.size};
            }
        }
        return largest.size > 0 && Unpacker::holds_trec(largest, options_);
    }

    const InputOptions& options_;
    const std::function<void(InputFile)>& visit_;
    FolderId output_;
    std::string root_;
    std::set<FolderId> seen_;
    std::optional<bool> is_trec_;
};

}  // namespace

std::vector<Tally> walk_input(const std::vector<std::string>& arguments, const InputOptions& options,
                              const fs::path& output, const std::function<void(InputFile)>& visit) {
    const std::vector<Argument> named = name_arguments(arguments);
    const auto folders =
        std::count_if(named.begin(), named.end(), [](const Argument& one) { return S_ISDIR(one.status.st_mode); });
    FolderWalk walk(options, output, visit);
    for (const Argument& argument : named) walk.walk_argument(argument, folders > 1);
    return std::move(walk.tallies);
}

}  // namespace mpindex
