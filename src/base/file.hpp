#pragma once

#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mpindex {

namespace fs = boost::filesystem;

/// Throws IoError: "cannot ACTION PATH: " and what errno says.
[[noreturn]] void throw_io_error(std::string_view action, const fs::path& path);

/// An open file. Every call that fails throws IoError with the path and the cause.
class File {
public:
    /// For reading; "-" is standard input.
    [[nodiscard]] static File open(const fs::path& path);
    /// The same, without waiting for a named pipe to get a writer. Read it with `read_some`.
    [[nodiscard]] static File open_pipe(const fs::path& path);
    /// For `open_in` alone, which finds its files wherever the folder or the process has moved since.
    [[nodiscard]] static File open_folder(const fs::path& path);
    [[nodiscard]] static File open_in(const File& folder, const fs::path& name);
    /// For writing, emptied first; "-" is standard output. Errors call it `shown`, if that is given. End with `close`.
    [[nodiscard]] static File create(const fs::path& path, const fs::path& shown = {});
    /// For reading and writing, without a name, so that nothing is left in `folder` however the process ends.
    [[nodiscard]] static File scratch(const fs::path& folder);

    File(const File&) = delete;
    File& operator=(const File&) = delete;
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    /// What errors call it.
    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size() const;

    /// These fill `into` and return the bytes read, which are fewer only at the end of the file.
    [[nodiscard]] std::size_t read(std::span<char> into);
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> into) const;

    /// Reads what is there, and 0 bytes at the end. Nothing if a tenth of a second passes first.
    [[nodiscard]] std::optional<std::size_t> read_some(std::span<char> into);

    /// Throws if the file ends first.
    void read_exactly(std::uint64_t offset, std::span<char> into) const;

    void write(std::string_view bytes);

    /// Asks the system to start writing to the disk without waiting, so that `sync` finds little left to do.
    void start_sync() const;
    void sync();

    /// What was written counts only once this returns: NFS may report a full quota no earlier. The destructor closes
    /// without a word, which suits a file that was read or is given up.
    void close();

private:
    File(int descriptor, fs::path path, std::string_view action);

    int descriptor_;
    fs::path path_;
};

[[nodiscard]] std::string read_file(const fs::path& path);

/// The parent must exist; the folder may.
void make_folder(const fs::path& folder);

/// Makes the entries of a folder durable.
void sync_folder(const fs::path& folder);

void rename_path(const fs::path& from, const fs::path& to);

/// Creates or empties `path`, writes the bytes and closes it; "-" is standard output.
void write_file(const fs::path& path, std::string_view bytes);

/// The same, and waits for the disk.
void write_synced(const fs::path& path, std::string_view bytes);

/// Gives `path` these bytes durably, or leaves it as it was.
void replace_file(const fs::path& path, std::string_view bytes);

}  // namespace mpindex
