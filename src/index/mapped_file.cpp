#include "index/mapped_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <map>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "base/host.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::string_view lost_cause = "it was cut, changed or removed while it was being read";

/// Where a thread goes on when it has touched what a file has lost.
struct Trap {
    Trap() : outer(std::exchange(innermost, this)) {}
    Trap(const Trap&) = delete;
    Trap& operator=(const Trap&) = delete;
    ~Trap() { innermost = outer; }

    static inline thread_local Trap* innermost = nullptr;
    static inline thread_local std::exception_ptr failure;

    Trap* const outer;
    sigjmp_buf target;
};

thread_local FilesRead* newest_files_read = nullptr;

}  // namespace

/// All the MappedFiles of the process. No file's bytes are touched under its lock, so a fault's handler may take it.
class MappingTable {
public:
    /// It is never destroyed, since an index may be.
    static MappingTable& get() {
        static MappingTable& table = *new MappingTable;
        return table;
    }

    void add(MappedFile& file, const File& opened) {
        const std::scoped_lock lock(mutex_);
        file.data_ = map(file, opened);
        by_address_[file.data_] = &file;
    }

    void map_again(const MappedFile& file) {
        const File opened = file.open_checked();
        const std::scoped_lock lock(mutex_);
        if (file.turn_ == 0) map(file, opened);
    }

    void remove(const MappedFile& file) {
        const std::scoped_lock lock(mutex_);
        if (file.turn_ != 0) unlist(file);
        by_address_.erase(file.data_);
        munmap(file.data_, file.bytes_);
    }

    std::size_t limit(std::size_t most) {
        const std::scoped_lock lock(mutex_);
        return std::exchange(most_, std::max(most, least_mapped));
    }

private:
    /// With a stand-in between each two, they stay well below the 65,530 mappings that Linux allows by default.
    static constexpr std::size_t default_mapped = 20000;
    /// One instruction may read from two files.
    static constexpr std::size_t least_mapped = 2;

    MappingTable() {
        limit(environment_number("MPINDEX_MAPPED_FILES").value_or(default_mapped));
        struct sigaction action{};
        action.sa_sigaction = [](int signal, siginfo_t* info, void* context) { get().handle(signal, info, context); };
        action.sa_flags = SA_SIGINFO | SA_NODEFER;
        sigaction(SIGBUS, &action, &earlier_action_);
    }

    char* map(const MappedFile& file, const File& opened) {
        // A random choice keeps most of what a walk goes round and round in; the oldest would be the next one needed.
        while (mapped_.size() >= most_) evict(*mapped_[random_() % mapped_.size()]);
        const int flags = file.data_ != nullptr ? MAP_SHARED | MAP_FIXED : MAP_SHARED;
        void* const address = mmap(file.data_, file.bytes_, PROT_READ, flags, opened.descriptor(), 0);
        if (address == MAP_FAILED) throw_io_error("map", opened.path());
        file.slot_ = mapped_.size();
        mapped_.push_back(&file);
        file.turn_ = ++turns_;
        return static_cast<char*>(address);
    }

    /// An empty file stands in. Its offset is the address, so that neighbours join into one mapping.
    void evict(const MappedFile& file) {
        if (stand_in_ < 0) stand_in_ = memfd_create("mpindex-unmapped", MFD_CLOEXEC);
        const auto offset = static_cast<off_t>(reinterpret_cast<std::uintptr_t>(file.data_));
        if (stand_in_ < 0 ||
            mmap(file.data_, file.bytes_, PROT_READ, MAP_SHARED | MAP_FIXED, stand_in_, offset) == MAP_FAILED) {
            throw_io_error("unmap", file.place_.path());
        }
        unlist(file);
    }

    void unlist(const MappedFile& file) {
        mapped_.back()->slot_ = file.slot_;
        mapped_[file.slot_] = mapped_.back();
        mapped_.pop_back();
        file.turn_ = 0;
    }

    /// The file at an address, and its turn.
    std::pair<const MappedFile*, std::uint64_t> find(const char* address) {
        const std::scoped_lock lock(mutex_);
        const auto after = by_address_.upper_bound(address);
        if (after == by_address_.begin()) return {};
        const MappedFile* const file = std::prev(after)->second;
        return {address < file->data_ + file->bytes_ ? file : nullptr, file->turn_};
    }

    /// A fault in a file arises in code that reads it, never inside the allocator, so ordinary calls are safe here.
    void handle(int signal, siginfo_t* info, void* context) {
        if (info->si_code <= 0) return pass_on(signal, info, context);
        const auto [file, turn] = find(static_cast<const char*>(info->si_addr));
        if (file == nullptr) return pass_on(signal, info, context);
        try {
            // Another thread may have mapped it since the fault, so only a second fault in one turn proves a loss.
            static thread_local std::uint64_t suspect_turn = 0;
            if (turn != 0 && std::exchange(suspect_turn, turn) == turn) file->place_.fail(lost_cause);
            const int interrupted_errno = errno;
            if (turn == 0) map_again(*file);
            errno = interrupted_errno;
            return;
        } catch (const std::exception& error) {
            if (Trap::innermost == nullptr) {
                std::fprintf(stderr, "mpindex: %s\n", error.what());
                _exit(1);
            }
            Trap::failure = std::current_exception();
        }
        siglongjmp(Trap::innermost->target, 1);
    }

    void pass_on(int signal, siginfo_t* info, void* context) const {
        if (earlier_action_.sa_handler == SIG_DFL || earlier_action_.sa_handler == SIG_IGN) {
            sigaction(signal, &earlier_action_, nullptr);
            raise(signal);
        } else if ((earlier_action_.sa_flags & SA_SIGINFO) != 0) {
            earlier_action_.sa_sigaction(signal, info, context);
        } else {
            earlier_action_.sa_handler(signal);
        }
    }

    std::mutex mutex_;
    std::map<const char*, const MappedFile*> by_address_;
    std::vector<const MappedFile*> mapped_;
    std::size_t most_ = 0;
    std::uint64_t turns_ = 0;
    std::minstd_rand random_;  // NOLINT(bugprone-random-generator-seed): any sequence will do
    int stand_in_ = -1;
    struct sigaction earlier_action_{};
};

File FilePlace::open() const {
    try {
        return folder != nullptr ? File::open_in(*folder, name) : File::open(name);
    } catch (const IoError&) {
        boost::system::error_code ignored;
        if (fs::status(path(), ignored).type() != fs::file_not_found) throw;
        throw CorruptFile(fmt::format(
            "{} is missing; if the index was changed meanwhile, run the command again, and otherwise restore "
            "the file or build again with --overwrite",
            path().string()));
    }
}

void FilePlace::fail(std::string_view cause) const {
    throw CorruptFile(
        fmt::format("{} is damaged: {}; restore it or build again with --overwrite", path().string(), cause));
}

MappedFile::MappedFile(FilePlace place, std::uint64_t bytes, std::uint64_t last_word)
    : place_(std::move(place)), bytes_(bytes), last_word_(last_word) {
    MappingTable::get().add(*this, open_checked());
    FilesRead::note(*this);
}

MappedFile::~MappedFile() {
    FilesRead::forget(*this);
    MappingTable::get().remove(*this);
}

File MappedFile::open_checked() const {
    File file = place_.open();
    if (file.size() != bytes_) place_.fail(fmt::format("it has {} bytes instead of {}", file.size(), bytes_));
    std::array<char, sizeof last_word_> last{};
    file.read_exactly(bytes_ - last.size(), last);
    if (load<std::uint64_t>(last.data()) != last_word_) place_.fail("its footer does not match the manifest");
    return file;
}

void MappedFile::confirm() const {
    check_last_word();
    FilesRead::note(*this);
}

void MappedFile::check_last_word() const {
    if (turn_.load(std::memory_order_relaxed) == 0) MappingTable::get().map_again(*this);
    // The rest of a page that was cut reads as zeros, and later pages fault.
    Trap trap;
    if (sigsetjmp(trap.target, 0) != 0) std::rethrow_exception(std::exchange(Trap::failure, nullptr));
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool is_whole = load<std::uint64_t>(data_ + bytes_ - sizeof last_word_) == last_word_;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (!is_whole) place_.fail(lost_cause);
}

void MappedFile::release_pages() const {
    if (turn_ != 0) madvise(data_, bytes_, MADV_DONTNEED);
}

FilesRead::FilesRead() : outer_(std::exchange(newest_files_read, this)) {}

FilesRead::~FilesRead() {
    newest_files_read = outer_;
}

void FilesRead::note(const MappedFile& file) {
    FilesRead* const read = newest_files_read;
    if (read == nullptr || (!read->files_.empty() && read->files_.back() == &file)) return;
    if (read->files_.size() >= read->next_sorting_) {
        std::ranges::sort(read->files_);
        read->files_.erase(std::ranges::unique(read->files_).begin(), read->files_.end());
        read->next_sorting_ = std::max(usual_files, 2 * read->files_.size());
    }
    read->files_.push_back(&file);
}

void FilesRead::forget(const MappedFile& file) {
    for (FilesRead* read = newest_files_read; read != nullptr; read = read->outer_) {
        read->files_.erase(std::ranges::remove(read->files_, &file).begin(), read->files_.end());
    }
}

void FilesRead::confirm() const {
    for (const MappedFile* file : files_) file->check_last_word();
}

std::size_t limit_mapped_files(std::size_t most) {
    return MappingTable::get().limit(most);
}

void run_trapped(const std::function<void()>& work) {
    FilesRead read;
    Trap trap;
    if (sigsetjmp(trap.target, 0) != 0) std::rethrow_exception(std::exchange(Trap::failure, nullptr));
    work();
    read.confirm();
}

}  // namespace mpindex
