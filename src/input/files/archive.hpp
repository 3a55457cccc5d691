#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/skip.hpp"
#include "input/stream/byte_source.hpp"

struct archive;

namespace mpindex {

/// `raw` is a bzip2 or Unix compress stream, which libarchive presents as an archive of one member.
enum class ArchiveKind : std::uint8_t { none, tar, zip, raw };

/// Decides by the first bytes. A zip file that goes by another name, such as .docx or .jar, is not an archive.
[[nodiscard]] ArchiveKind archive_kind(std::string_view name, std::string_view head);

/// A member's path without any leading `./` or `/`.
[[nodiscard]] std::string member_name(std::string_view stored);

[[nodiscard]] FileSkip special_member_skip();

struct ArchiveMember {
    std::string name;
    bool is_regular = true;
    bool is_contiguous = true;  ///< whether its bytes lie at `offset` as they are
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Reads the members of an archive in order, through libarchive. Damage throws BadInput, once.
class ArchiveReader {
public:
    ArchiveReader(SourcePtr source, ArchiveKind kind);
    ArchiveReader(const ArchiveReader&) = delete;
    ArchiveReader& operator=(const ArchiveReader&) = delete;
    ~ArchiveReader();

    /// The next member that is not a folder.
    [[nodiscard]] std::optional<ArchiveMember> next();

    /// Reads from the current member; 0 at its end.
    [[nodiscard]] std::size_t read(std::span<char> into);

    /// The same as a source, which must not outlive this reader.
    [[nodiscard]] SourcePtr member_source();

private:
    void open();
    void check_end();
    [[noreturn]] void fail(bool is_fatal);

    SourcePtr source_;
    ArchiveKind kind_;
    archive* archive_;
    bool is_open_ = false;
    bool is_finished_ = false;
    std::exception_ptr source_failure_;
};

}  // namespace mpindex
