#include "index/held_commit.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

namespace mpindex {
namespace {

constexpr std::string_view retired_prefix = "held-";

ino_t inode_of(const File& file) {
    struct stat status{};
    if (::fstat(file.descriptor(), &status) != 0) throw_io_error("read", file.path());
    return status.st_ino;
}

bool has_reader(const File& manifest) {
    struct flock whole{};
    whole.l_type = F_WRLCK;
    return ::fcntl(manifest.descriptor(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

std::string text_of_commit(const File& manifest) {
    std::string text(manifest.size(), '\0');
    manifest.read_exactly(0, text);
    return text;
}

}  // namespace

HeldCommit::HeldCommit(const fs::path& index) {
    const fs::path path = index / manifest_name;
    if (!fs::exists(path)) (void)read_manifest(index);
    // A writer that replaced the manifest before the lock was taken may not have seen it. Opening the file again,
    // unlike `stat`, asks an NFS server.
    for (File named = File::open(path); !locked_;) {
        struct flock whole{};
        whole.l_type = F_RDLCK;
        (void)::fcntl(named.descriptor(), F_OFD_SETLK, &whole);
        File candidate = std::exchange(named, File::open(path));
        if (inode_of(candidate) == inode_of(named)) locked_ = std::move(candidate);
    }
    manifest = parse_manifest(text_of_commit(*locked_), path);
}

void retire_commit(const fs::path& index) {
    const fs::path path = index / manifest_name;
    if (!fs::exists(path)) return;
    // It fails if a killed writer has done it already, and on a file system without links.
    boost::system::error_code ignored;
    fs::create_hard_link(path, index / resume_name / fmt::format("{}{}", retired_prefix, inode_of(File::open(path))),
                         ignored);
}

std::vector<Manifest> commits_still_read(const fs::path& index) {
    std::vector<Manifest> commits;
    if (!fs::is_directory(index / resume_name)) return commits;
    for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(index / resume_name), {})) {
        if (!path.filename().native().starts_with(retired_prefix)) continue;
        if (const File file = File::open(path); has_reader(file)) {
            commits.push_back(parse_manifest(text_of_commit(file), path));
            continue;
        }
        fs::remove(path);
    }
    return commits;
}

}  // namespace mpindex
