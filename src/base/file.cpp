#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Repeats a system call that moves part of `size` bytes, until all are moved or it moves none.
template <class Call>
std::size_t transfer(std::size_t size, std::string_view action, const fs::path& path, Call call) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t moved = call(done);
        if (moved == 0) break;
        if (moved > 0) {
            done += static_cast<std::size_t>(moved);
        } else if (errno != EINTR) {
            throw_io_error(action, path);
        }
    }
    return done;
}

std::string_view remedy_for(int error) {
    if (error == ENOENT) return "; check the path";
    if (error == EACCES) return "; check its permissions and its folder's";
    if (error == ENOSPC || error == EDQUOT) return "; make room there, and run the command again";
    return error == EMFILE ? "; raise `ulimit -n`" : "";
}

}  // namespace

void throw_io_error(std::string_view action, const fs::path& path) {
    const int error = errno;
    throw IoError(fmt::format("cannot {} {}: {}{}", action, path.string(), std::generic_category().message(error),
                              remedy_for(error)));
}

File::File(int descriptor, fs::path path, std::string_view action) : descriptor_(descriptor), path_(std::move(path)) {
    if (descriptor_ < 0) throw_io_error(action, path_);
}

File File::open(const fs::path& path) {
    if (path.native() == "-") return {dup(STDIN_FILENO), "standard input", "read"};
    return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), path, "open"};
}

File File::open_pipe(const fs::path& path) {
    if (path.native() == "-") return open(path);
    return {::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path, "open"};
}

File File::open_folder(const fs::path& path) {
    return {::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC), path, "open"};
}

File File::open_in(const File& folder, const fs::path& name) {
    fs::path shown = folder.path() / name;
    return {::openat(folder.descriptor(), name.c_str(), O_RDONLY | O_CLOEXEC), std::move(shown), "open"};
}

File File::create(const fs::path& path, const fs::path& shown) {
    if (path.native() == "-") return {dup(STDOUT_FILENO), "standard output", "write"};
    return {::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), shown.empty() ? path : shown,
            "create"};
}

File File::scratch(const fs::path& folder) {
    std::string name = (folder / "mpindex-scratch-XXXXXX").string();
    File file(mkostemp(name.data(), O_CLOEXEC), "a scratch file in " + folder.string(), "create");
    unlink(name.c_str());
    return file;
}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    path_.swap(other.path_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t File::size() const {
    struct stat status{};
    if (fstat(descriptor_, &status) != 0) throw_io_error("examine", path_);
    return static_cast<std::uint64_t>(status.st_size);
}

std::size_t File::read(std::span<char> into) {
    return transfer(into.size(), "read", path_,
                    [&](std::size_t done) { return ::read(descriptor_, into.data() + done, into.size() - done); });
}

std::optional<std::size_t> File::read_some(std::span<char> into) {
    pollfd wanted{descriptor_, POLLIN, 0};
    const int ready = poll(&wanted, 1, 100);
    if (ready == 0) return std::nullopt;
    const ssize_t size = ready < 0 ? -1 : ::read(descriptor_, into.data(), into.size());
    if (size >= 0) return size;
    if (errno != EINTR && errno != EAGAIN) throw_io_error("read", path_);
    return std::nullopt;
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
    return transfer(into.size(), "read", path_, [&](std::size_t done) {
        return pread(descriptor_, into.data() + done, into.size() - done, static_cast<off_t>(offset + done));
    });
}

void File::read_exactly(std::uint64_t offset, std::span<char> into) const {
    if (read_at(offset, into) < into.size())
        throw IoError(
            fmt::format("cannot read {}: it ends early; run again once nothing else is changing it", path_.string()));
}

void File::write(std::string_view bytes) {
    transfer(bytes.size(), "write", path_,
             [&](std::size_t done) { return ::write(descriptor_, bytes.data() + done, bytes.size() - done); });
}

void File::start_sync() const {
    sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void File::sync() {
    if (fsync(descriptor_) != 0) throw_io_error("sync", path_);
}

void File::close() {
    // Linux frees the descriptor whatever it reports, so there is no second try.
    if (::close(std::exchange(descriptor_, -1)) != 0) throw_io_error("write", path_);
}

std::string read_file(const fs::path& path) {
    File file = File::open(path);
    std::string bytes;
    for (std::size_t step = file.size() + 4096;; step = bytes.size()) {
        const std::size_t held = bytes.size();
        bytes.resize(held + step);
        const std::size_t got = file.read({bytes.data() + held, step});
        bytes.resize(held + got);
        if (got < step) return bytes;
    }
}

void make_folder(const fs::path& folder) {
    if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) throw_io_error("create the folder", folder);
}

void sync_folder(const fs::path& folder) {
    File::open(folder.empty() ? "." : folder).sync();
}

void rename_path(const fs::path& from, const fs::path& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) throw_io_error("rename", from);
}

void write_file(const fs::path& path, std::string_view bytes) {
    File file = File::create(path);
    file.write(bytes);
    file.close();
}

void write_synced(const fs::path& path, std::string_view bytes) {
    File file = File::create(path);
    file.write(bytes);
    file.sync();
    file.close();
}

void replace_file(const fs::path& path, std::string_view bytes) {
    const fs::path temporary = path.string() + ".tmp";
    write_synced(temporary, bytes);
    rename_path(temporary, path);
    sync_folder(path.parent_path());
}

}  // namespace mpindex
