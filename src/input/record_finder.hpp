#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input/grain.hpp"

namespace mpindex {

/// Finds records of one file on disk, or of the members of that archive, by their places. It reads the file once if
/// they are asked for in order, and parses only those that are asked for. Use from one thread.
class RecordFinder {
public:
    /// Says why a document is not the one that is wanted, or nothing if it is. The document lasts for the call.
    using Judge = std::function<std::string(const Document&, const Dialect&)>;

    /// `mapping` comes from rereading_mapping.
    explicit RecordFinder(Mapping mapping);

    /// `source` is what the index calls the file at `path`.
    void open(const fs::path& path, std::string source);

    /// Shows `judge` each record at this place, since an archive can hold a name twice, until it takes one.
    /// Throws Error with the cause if it takes none.
    void find(std::string_view source, std::uint64_t record, const Judge& judge);

private:
    void rewind();
    [[nodiscard]] bool find_ahead(std::string_view source, std::uint64_t record, const Judge& judge,
                                  std::string& cause);
    [[nodiscard]] bool next_grain(std::string_view source);
    /// The file itself, or the next member of a zip that is or holds `source`.
    [[nodiscard]] const InputFile* next_file(std::string_view source);

    Mapping mapping_;
    GrainParser parser_;
    InputFile file_;
    std::vector<PackedFiles> members_;  // of a zip, whose directory is more reliable than its stream

    std::size_t next_members_ = 0;
    std::vector<InputFile> files_;
    std::size_t next_file_ = 0;
    std::optional<GrainReader> reader_;
    Grain grain_;
    std::size_t piece_ = 0;
    std::size_t first_entry_ = 0;               // of that piece
    std::uint32_t entry_ = 0;                   // within it
    std::optional<std::uint64_t> last_record_;  // that was asked for since the start of the file
};

/// The mapping that an index records, with `options` in its place, for reading its whole records again.
[[nodiscard]] Mapping rereading_mapping(const InputOptions& options, const MappedIndex& index);

/// Whether `source` is `file`, or a member of it.
[[nodiscard]] inline bool lies_in(std::string_view source, std::string_view file) {
    return source.starts_with(file) && (source.size() == file.size() || source[file.size()] == '/');
}

}  // namespace mpindex
