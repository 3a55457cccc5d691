#pragma once

// Files in memory, of which a process keeps a bounded number mapped. One that has to make room keeps its addresses,
// and is mapped again when they are touched, so pointers into it stay valid. That takes a handler for SIGBUS, which
// also turns a file that was cut or lost under its mapping into an error.

#include <atomic>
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

    /// Throws CorruptFile if the file has been cut or overwritten since it was opened. It takes nanoseconds.
    void confirm() const;

    /// Lets the pages read so far stop counting as this process's memory.
    void release_pages() const;

private:
    friend class MappingTable;

    [[nodiscard]] File open_checked() const;

    FilePlace place_;
    std::uint64_t bytes_;
    std::uint64_t last_word_;
    char* data_ = nullptr;
    mutable std::atomic<std::uint64_t> turn_ = 0;  // numbers the mappings of the process; 0 while it has none
    mutable std::size_t slot_ = 0;
};

/// Sets how many files stay mapped, and returns the number before. It starts as MPINDEX_MAPPED_FILES, or 20,000.
std::size_t limit_mapped_files(std::size_t most);

/// Runs `work`. If that touches bytes that a mapped file has lost, it is left without unwinding, and CorruptFile is
/// thrown; so it must hold no lock while it reads, and the memory that it held is not freed. Outside such a call the
/// process ends instead, with the message and status 1.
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
