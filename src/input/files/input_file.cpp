#include "input/files/input_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "input/files/zip_records.hpp"
#include "input/stream/decompress.hpp"

namespace mpindex {
namespace {

[[noreturn]] void throw_changed(const fs::path& path) {
    throw IoError(
        fmt::format("{} changed while it was being indexed; run again when it is complete", printable(path.string())));
}

class FileSource final : public ByteSource {
public:
    FileSource(const InputFile& input, std::uint64_t start, std::uint64_t* disk_bytes)
        : file_(File::open(input.path)), stamp_(input.stamp), disk_bytes_(disk_bytes) {
        check_unchanged(file_, stamp_);
        const std::uint64_t first =
            input.storage == Storage::plain ? input.offset : zip_data_offset(file_, input.offset);
        next_ = first + start;
        end_ = std::min(first + input.size, stamp_.size);
    }

private:
    std::size_t produce(std::span<char> into) override {
        into = into.first(std::min<std::uint64_t>(into.size(), left()));
        if (into.empty()) return 0;
        const bool complete = file_.read_at(next_, into) == into.size();
        // The first read directly follows the check at opening.
        if (std::exchange(has_read_, true)) check_unchanged(file_, stamp_);
        if (!complete) throw_changed(file_.path());
        return advance(into.size());
    }

    std::uint64_t jump(std::uint64_t count) override { return advance(std::min(count, left())); }

    [[nodiscard]] std::uint64_t left() const { return end_ - std::min(next_, end_); }

    std::uint64_t advance(std::uint64_t count) {
        next_ += count;
        if (disk_bytes_ != nullptr) *disk_bytes_ += count;
        return count;
    }

    File file_;
    FileStamp stamp_;
    std::uint64_t* disk_bytes_;
    std::uint64_t next_ = 0;
    std::uint64_t end_ = 0;
    bool has_read_ = false;
};

}  // namespace

FileStamp FileStamp::of(const struct stat& status) {
    const auto nanoseconds = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return {static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

void check_unchanged(const File& file, const FileStamp& stamp) {
    struct stat status{};
    if (fstat(file.descriptor(), &status) != 0) throw_io_error("examine", file.path());
    if (FileStamp::of(status) != stamp) throw_changed(file.path());
}

void check_unchanged(const InputFile& file) {
    struct stat status{};
    if (stat(file.path.c_str(), &status) != 0) throw_io_error("examine", file.path);
    if (FileStamp::of(status) != file.stamp) throw_changed(file.path);
}

SourcePtr open_input(const InputFile& file, std::uint64_t start, std::uint64_t* disk_bytes) {
    if (file.storage == Storage::pipe) return open_pipe(file.path, disk_bytes);
    SourcePtr source = std::make_unique<FileSource>(file, start, disk_bytes);
    if (file.storage == Storage::plain) return source;
    if (file.storage == Storage::zip_deflated) source = decompress(std::move(source), Compression::deflate, {});
    return check_crc(std::move(source), file.crc);
}

}  // namespace mpindex
