#pragma once

#include <cstdint>
#include <string>

#include "base/file.hpp"
#include "input/skip.hpp"
#include "input/stream/byte_source.hpp"
#include "input/stream/pipe.hpp"

struct stat;

namespace mpindex {

/// What tells whether a file has changed.
struct FileStamp {
    std::uint64_t size = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;  ///< which no copying tool can set back, as it can the other

    [[nodiscard]] static FileStamp of(const struct stat& status);
    bool operator==(const FileStamp&) const = default;
};

enum class Storage : std::uint8_t { plain, pipe, zip_stored, zip_deflated };

/// A file, a pipe, or a member of an archive that can be read without the members before it.
struct InputFile {
    std::string path;            ///< of the file on disk
    std::string source;          ///< its path below its argument
    std::uint32_t id_start = 0;  ///< where in `source` the id of a file that is one document starts
    std::string member;          ///< empty unless this is a member of that file
    FileStamp stamp;
    Storage storage = Storage::plain;
    std::uint64_t offset = 0;          ///< of a tar member's bytes, or of a zip member's header
    std::uint64_t size = 0;            ///< on disk
    std::uint64_t unpacked_bytes = 0;  ///< of a member
    std::uint32_t crc = 0;             ///< of a zip member
    bool named = false;                ///< an argument itself, so the user expects documents from it
    bool sole_archive = false;  ///< no other archive is in the input, so the ids of members need not name this one
    FileSkip skip;              ///< if set, the file is listed and not read

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & path & source & id_start & member & stamp.size & stamp.modified_ns & stamp.changed_ns;
        archive & storage & offset & size & unpacked_bytes & crc & named & skip;
    }
};

/// Throws IoError unless `file` is as it was when `stamp` was taken.
void check_unchanged(const File& file, const FileStamp& stamp);
void check_unchanged(const InputFile& file);

/// The file's bytes from `start` on, still compressed unless it is a zip member. Throws IoError, now or while reading,
/// if the file is gone or has changed. Adds what it takes from the disk to `disk_bytes`, if that is given.
[[nodiscard]] SourcePtr open_input(const InputFile& file, std::uint64_t start = 0, std::uint64_t* disk_bytes = nullptr);

}  // namespace mpindex
