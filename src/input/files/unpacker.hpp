#pragma once

#include <optional>

#include "input/dialect.hpp"
#include "input/files/archive.hpp"
#include "input/files/input_file.hpp"
#include "input/tally.hpp"

namespace mpindex {

/// A file or archive member with all its wrappings removed.
struct OpenedFile {
    std::string source;
    std::string path;
    std::string id;  ///< if it is one document
    bool named = false;
    bool is_direct = false;    ///< whether its bytes are those of the input file, as they lie on the disk
    bool is_streamed = false;  ///< whether it is a member of an archive that is read from its start
    Dialect dialect;
    SourcePtr bytes;  ///< null if skipped
    FileSkip skip;
};

/// The names of `file`, with nothing opened.
[[nodiscard]] OpenedFile name_content(const InputFile& file);

/// Yields what one input file holds: itself, or the members of the archives in it.
class Unpacker {
public:
    /// The arguments must outlive it. It adds to `tallies` and `disk_bytes` as it goes. `opened` gives the
    /// bytes of `file`, if it has been opened already.
    Unpacker(const InputFile& file, const InputOptions& options, std::uint64_t memory_limit,
             std::vector<Tally>& tallies, std::uint64_t& disk_bytes, SourcePtr opened = {});
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;
    ~Unpacker();

    /// The bytes of the content before must have been released.
    [[nodiscard]] std::optional<OpenedFile> next();

private:
    struct OpenArchive {
        std::unique_ptr<ArchiveReader> reader;
        OpenedFile names;
        unsigned depth;
    };

    /// Returns false if the content is an archive, which is then the innermost one.
    bool unwrap(OpenedFile& content, unsigned depth);
    std::optional<OpenedFile> next_member();

    const InputFile& file_;
    const InputOptions& options_;
    std::uint64_t memory_limit_;
    std::vector<Tally>& tallies_;
    std::uint64_t& disk_bytes_;
    SourcePtr opened_;
    std::vector<OpenArchive> archives_;
    bool has_begun_ = false;
};

/// Whether the options leave out an archive's member, whose whole path is `source`. If so, counts it.
[[nodiscard]] bool leaves_out_member(const std::string& source, std::string_view member, const InputOptions& options,
                                     std::vector<Tally>& tallies);

}  // namespace mpindex
