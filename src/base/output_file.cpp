#include "base/output_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <cstdio>

#include "mpindex/error.hpp"

namespace mpindex {
namespace {

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

/// Stops at a link in /proc, where /dev/stdout leads: that stands for an open file, whatever name it has.
fs::path behind_links(fs::path path) {
    constexpr int max_links = 40;
    boost::system::error_code unreadable;
    for (int links = 0; links < max_links && path != "-" && fs::is_symlink(path, unreadable); ++links) {
        if (fs::canonical(folder_of(path)).string().starts_with("/proc/")) break;
        const fs::path target = fs::read_symlink(path);
        path = target.is_absolute() ? target : folder_of(path) / target;
    }
    return path;
}

fs::path temporary_for(const fs::path& path, const fs::path& as_given) {
    // Renaming would replace a device or a pipe, where the user means what stands behind it.
    if (path == "-") return {};
    if (struct stat status{}; ::lstat(path.c_str(), &status) == 0) {
        if (!S_ISREG(status.st_mode)) return {};
        // Renaming asks only the folder's permission, and the superuser is never denied.
        if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || ::access(path.c_str(), W_OK) != 0) {
            throw IoError(fmt::format("cannot replace {}: it is write-protected; name another file, or remove it first",
                                      as_given.string()));
        }
    }
    if (const fs::path folder = folder_of(path); ::access((folder / ".").c_str(), W_OK) != 0) {
        if (errno != ENOENT) throw_io_error("create", as_given);
        throw IoError(fmt::format("cannot create {}: the folder {} does not exist; create it first", as_given.string(),
                                  folder.string()));
    }
    return fmt::format("{}.{}.part", path.string(), ::getpid());
}

const fs::path& with_honest_extension(const fs::path& path) {
    constexpr std::array compressed{".gz",  ".tgz", ".zst", ".zstd", ".xz",  ".lzma",
                                    ".bz2", ".lz4", ".br",  ".z",    ".zip", ".7z"};
    const std::string extension = path.extension().string();
    if (extension != ".gz" && std::ranges::count(compressed, boost::to_lower_copy(extension)) > 0) {
        throw UsageError(fmt::format("cannot write {} as {}; end the name in .gz, or pipe `-o -` through a compressor",
                                     path.string(), extension));
    }
    return path;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path)
    : path_(behind_links(with_honest_extension(path))),
      temporary_(temporary_for(path_, path)),
      file_(File::create(temporary_.empty() ? path : temporary_, path)) {
    // A private file stays private. File systems without modes refuse, and lose nothing by it.
    if (struct stat replaced{}; !temporary_.empty() && ::stat(path_.c_str(), &replaced) == 0) {
        ::fchmod(file_.descriptor(), replaced.st_mode & ACCESSPERMS);
    }
}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::flush() {
    file_.write(buffer_.view());
    buffer_.clear();
}

void OutputFile::end() {
    flush();
    if (!temporary_.empty()) file_.sync();
    file_.close();
}

void OutputFile::commit() {
    if (temporary_.empty()) return;
    if (std::rename(temporary_.c_str(), path_.c_str()) != 0) throw_io_error("replace", file_.path());
    temporary_.clear();
}

}  // namespace mpindex
