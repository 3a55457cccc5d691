#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/skip.hpp"
#include "input/stream/byte_source.hpp"

struct archive;

namespace mpindex {

enum class ArchiveKind : std::uint8_t { none, tar, zip };

/// Decides by the first bytes. A zip file that goes by another name, such as .docx or .jar, is not an archive.
[[nodiscard]] ArchiveKind archive_kind(std::string_view name, std::string_view head);

/// A member's path in UTF-8, without any leading `./` or `/`.
[[nodiscard]] std::string member_name(std::string_view stored);

[[nodiscard]] FileSkip special_member_skip();

struct ArchiveMember {
    std::string name;
    bool is_regular = true;
    bool is_contiguous = true;  ///< whether its bytes lie at `offset` as they are
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Reads the members of an archive in order, through libarchive. Damage throws BadInput. If it ends the
/// archive, `next` throws it too, so that it is seen even by one who cares nothing for the member that it lies in.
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
    void keep_tail(std::string_view bytes);
    [[noreturn]] void fail(bool is_fatal);

    SourcePtr source_;
    ArchiveKind kind_;
    archive* archive_;
    bool is_open_ = false;
    bool is_finished_ = false;
    std::exception_ptr source_failure_;
    std::string current_name_;
    std::string fatal_cause_;    // of damage within the current member
    std::uint64_t entries_ = 0;  // folders included
    std::string tail_;           // of a zip
};

}  // namespace mpindex
