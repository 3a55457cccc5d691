#pragma once

// Files in memory, of which a process keeps a bounded number mapped. One that has to make room keeps its addresses,
// and is mapped again when they are touched, so pointers into it stay valid. That takes a handler for SIGBUS, which
// also turns a file that was cut or lost under its mapping into an error.

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <functional>
#include <optional>
#include <type_traits>

#include "base/file.hpp"

namespace mpindex {

/// A path, which counts from an open folder if there is one. That folder must outlive it.
struct FilePlace {
    FilePlace(fs::path path, const File* from = nullptr) : name(std::move(path)), folder(from) {}

    [[nodiscard]] FilePlace operator/(const fs::path& below) const { return {name / below, folder}; }
    [[nodiscard]] fs::path path() const { return folder != nullptr ? folder->path() / name : name; }

    /// For a file that an index must have. Throws CorruptFile if it is missing, and otherwise IoError.
    [[nodiscard]] File open() const;

    /// Throws CorruptFile with the path and `cause`.
    [[noreturn]] void fail(std::string_view cause) const;

    fs::path name;
    const File* folder;
};

/// Any number of threads may read it. It holds no descriptor.
class MappedFile {
public:
    /// The file must have this size, and `last_word` in its last eight bytes. Throws CorruptFile and IoError.
    MappedFile(FilePlace place, std::uint64_t bytes, std::uint64_t last_word);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] const FilePlace& place() const { return place_; }
    [[nodiscard]] const char* data() const { return data_; }

    /// Call before reading. Throws CorruptFile if the file has been cut or overwritten since it was opened, and lists
    /// it in the thread's FilesRead. It takes nanoseconds.
    void confirm() const;

    /// Lets the pages read so far stop counting as this process's memory.
    void release_pages() const;

private:
    friend class FilesRead;
    friend class MappingTable;

    [[nodiscard]] File open_checked() const;
    void check_last_word() const;

    FilePlace place_;
    std::uint64_t bytes_;
    std::uint64_t last_word_;
    char* data_ = nullptr;
    mutable std::atomic<std::uint64_t> turn_ = 0;  // numbers the mappings of the process; 0 while it has none
    mutable std::size_t slot_ = 0;
};

/// The mapped files that this thread reads while it is the thread's newest. The rest of a page that is cut off reads as
/// zeros and raises no fault, so only a check after the reading shows that what was read is sound. No other thread may
/// close those files meanwhile.
class FilesRead {
public:
    FilesRead();
    FilesRead(const FilesRead&) = delete;
    FilesRead& operator=(const FilesRead&) = delete;
    ~FilesRead();

    /// Throws CorruptFile if one of them has been cut or overwritten.
    void confirm() const;

private:
    friend class MappedFile;

    static constexpr std::size_t usual_files = 64;

    static void note(const MappedFile& file);
    static void forget(const MappedFile& file);

    FilesRead* const outer_;
    boost::container::small_vector<const MappedFile*, usual_files> files_;  // with repeats
    std::size_t next_sorting_ = usual_files;
};

/// Sets how many files stay mapped, and returns the number before. It starts as MPINDEX_MAPPED_FILES, or 20,000.
std::size_t limit_mapped_files(std::size_t most);

/// Runs `work`. If that touches bytes that a mapped file has lost, it is left without unwinding, and CorruptFile is
/// thrown; so it must hold no lock while it reads, and the memory that it held is not freed. Outside such a call the
/// process ends instead, with the message and status 1. It also throws if a file that `work` read is not whole at the
/// end.
void run_trapped(const std::function<void()>& work);

/// The same, and returns the result.
template <class Work>
auto trapped(Work work) {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
        run_trapped(std::ref(work));
    } else {
        std::optional<std::invoke_result_t<Work>> result;
        run_trapped([&] { result.emplace(work()); });
        return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): set unless the call throws
    }
}

}  // namespace mpindex
