#include "input/files/walk.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <map>
#include <set>

#include "base/hash.hpp"
#include "input/files/archive.hpp"
#include "input/files/file_names.hpp"
#include "input/files/folder.hpp"

namespace mpindex {
namespace {

struct Argument {
    std::string path;
    std::string name;
    struct stat status{};

    [[nodiscard]] bool is_folder() const { return S_ISDIR(status.st_mode); }
    [[nodiscard]] bool is_pipe() const {
        return !is_folder() && (!S_ISREG(status.st_mode) || path == "/dev/stdin" || path.starts_with("/dev/fd/"));
    }

    [[nodiscard]] ArgumentPlace place(bool is_root) const {
        const fs::path real = fs::canonical(path);
        const std::uint64_t own = hash_bytes(real.string() + '\0' + (is_root ? "" : name));
        return {own, is_folder() || real.filename() != name ? own : hash_bytes(real.parent_path().string() + '\0')};
    }
};

/// Namesakes go by their paths as typed. An absolute path says where the input lies, which the index must not: if there
/// is one, they go by their paths below the folder that holds them all.
void tell_apart(const std::vector<Argument*>& namesakes) {
    const auto is_absolute = [](const Argument* one) { return one->path.starts_with('/'); };
    const bool has_absolute = std::ranges::any_of(namesakes, is_absolute);
    std::size_t common = has_absolute ? std::string::npos : 0;
    for (Argument* argument : namesakes) {
        std::string& name = argument->name;
        name = has_absolute ? fs::absolute(argument->path).lexically_normal().string() : argument->path;
        while (name.ends_with('/') || (has_absolute && name.ends_with("/."))) name.pop_back();
        const std::size_t alike = std::ranges::mismatch(name, namesakes[0]->name).in1 - name.begin();
        common = std::min(common, std::string_view(name).substr(0, alike).rfind('/') + 1);
    }
    for (Argument* argument : namesakes) argument->name = member_name(argument->name.substr(common));
}

/// Arguments go by their last part, unless two would then be confused.
std::vector<Argument> name_arguments(const std::vector<std::string>& paths) {
    std::vector<Argument> arguments;
    if (std::count(paths.begin(), paths.end(), "-") > 1) throw UsageError("standard input (-) can be named only once");
    for (const std::string& path : paths) {
        Argument argument{path, path == "-" ? "stdin" : std::string(base_name(path))};
        if (path != "-" && (stat(path.c_str(), &argument.status) != 0 || access(path.c_str(), R_OK) != 0)) {
            throw_io_error("read", path);
        }
        if (S_ISDIR(argument.status.st_mode)) {
            argument.name = fs::absolute(path + "/").lexically_normal().parent_path().filename().string();
            if (!path.ends_with('/')) argument.path += '/';
        }
        argument.name = utf8_name(argument.name);
        arguments.push_back(std::move(argument));
    }
    std::map<std::string, std::vector<Argument*>> by_name;
    for (Argument& argument : arguments) by_name[argument.name].push_back(&argument);
    for (const auto& [name, namesakes] : by_name) {
        if (namesakes.size() > 1) tell_apart(namesakes);
    }
    return arguments;
}

class FolderWalk {
public:
    FolderWalk(const InputOptions& options, const fs::path& output, const std::function<void(InputFile)>& visit)
        : options_(options), visit_(visit) {
        struct stat status{};
        if (stat(output.c_str(), &status) == 0) output_ = {status.st_dev, status.st_ino};
    }

    void walk_folder(const Argument& argument, bool is_in_sources, bool is_in_ids) {
        const std::string prefix = is_in_sources ? argument.name + '/' : "";
        id_start_ = is_in_ids ? 0 : static_cast<std::uint32_t>(prefix.size());
        seen_ = {{argument.status.st_dev, argument.status.st_ino}};
        walk(Folder(argument.path), prefix);
    }

    void walk_file(const Argument& argument, const std::string& pipe_folder) {
        InputFile file{.path = argument.path, .source = argument.name, .named = true};
        if (argument.is_pipe()) {
            file.storage = Storage::pipe;
            file.source.insert(0, pipe_folder);
            file.id_start = static_cast<std::uint32_t>(pipe_folder.size());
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
    void walk(const Folder& folder, const std::string& source) {
        folder.for_each([&](const FolderEntry& entry) { visit_entry(entry, folder.path(), source); });
    }

    void visit_entry(const FolderEntry& entry, const std::string& path, const std::string& source) {
        const bool is_folder = S_ISDIR(entry.mode) && entry.name.ends_with('/');
        if (is_folder && entry.id == output_) return;
        InputFile file{
            .path = path + std::string(entry.name), .source = source + utf8_name(entry.name), .id_start = id_start_};
        if (is_folder) file.source.pop_back();
        if (!options_.hidden && is_hidden(entry.name)) return add_tally(tallies, tallies::hidden);
        if (is_folder ? is_excluded(file.source, options_) : !is_selected(file.source, options_))
            return add_tally(tallies, tallies::filtered);
        if (is_folder) {
            file.skip = enter(file, entry.id);
            if (!file.skip) return;
        } else if (entry.mode == 0) {
            file.skip = {reasons::broken_link, "the link leads nowhere; mend it, or leave it out with --exclude"};
        } else if (!S_ISREG(entry.mode)) {
            file.skip = {reasons::not_a_file, "pipes and devices are read only when named"};
        } else {
            file.stamp = entry.stamp;
            file.size = entry.stamp.size;
        }
        visit_(std::move(file));
    }

    FileSkip enter(const InputFile& folder, const FolderId& id) {
        if (!seen_.insert(id).second)
            return {reasons::repeated_folder, "a link leads to the same folder by another path"};
        const Folder entries(folder.path);
        const bool is_finished = entries.has_name_starting("manifest.json") && entries.has_name_starting("slice-");
        if (is_finished || (entries.has_name_starting("resume/") && fs::exists(folder.path + "resume/lock"))) {
            return {reasons::companion, "the folder is an index"};
        }
        walk(entries, folder.source + '/');
        return {};
    }

    const InputOptions& options_;
    const std::function<void(InputFile)>& visit_;
    FolderId output_;
    std::uint32_t id_start_ = 0;
    std::set<FolderId> seen_;
};

}  // namespace

std::string folder_of_pipes(const KnownRoots& known_roots) {
    return known_roots ? "input-" + std::to_string(known_roots->size() + 1) + '/' : "";
}

WalkSummary walk_input(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
                       const KnownRoots& known_roots, const std::function<void(InputFile)>& visit) {
    const std::vector<Argument> named = name_arguments(arguments);
    const auto folders = std::ranges::count_if(named, &Argument::is_folder);
    const std::string pipe_folder = folder_of_pipes(known_roots);
    FolderWalk walk(options, output, visit);
    WalkSummary summary;
    for (const Argument& argument : named) {
        const bool is_root =
            argument.is_folder() && (known_roots ? std::ranges::contains(*known_roots, argument.name) : folders == 1);
        if (is_root) summary.root = argument.name;
        if (!argument.is_pipe() && summary.places.size() <= most_placed_arguments)
            summary.places.push_back(argument.place(is_root));
        if (argument.is_folder()) {
            walk.walk_folder(argument, !is_root, folders > 1);
        } else {
            walk.walk_file(argument, pipe_folder);
        }
    }
    summary.tallies = std::move(walk.tallies);
    return summary;
}

}  // namespace mpindex
