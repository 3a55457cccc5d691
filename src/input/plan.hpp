#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "input/dialect.hpp"
#include "input/files/company.hpp"
#include "input/files/packed_files.hpp"
#include "input/files/walk.hpp"
#include "input/mapping.hpp"
#include "input/tally.hpp"
#include "mpindex/input_options.hpp"

namespace mpindex {

/// The size that grains aim at. Every boundary in an index rests on it.
inline constexpr std::uint64_t default_grain_bytes = std::uint64_t{2} << 20;

enum class UnitKind : std::uint8_t {
    files,       ///< whole small files or archive members
    file_start,  ///< the first byte range of a large plain file
    file_rest,   ///< a later byte range: it continues the unit before it
    stream,      ///< a large file that one rank must read from its start
    pipe,        ///< a stream of unknown size that only the planning process can read, once
};

/// What the master needs to know of a unit.
struct UnitSummary {
    UnitKind kind = UnitKind::files;
    std::uint64_t disk_bytes = 0;
    std::uint64_t text_bytes = 0;  ///< an estimate of the decoded size, from the input's bytes and names alone
};

/// A stretch of input that a rank can read without having read any other.
struct Unit {
    UnitKind kind = UnitKind::files;
    std::uint64_t grain_bytes = default_grain_bytes;
    PackedFiles files;        ///< one, unless `kind` is `files`
    std::uint64_t begin = 0;  ///< a byte range, or the row groups of a Parquet file
    std::uint64_t end = UINT64_MAX;
    Dialect dialect;  ///< of a byte range's file
    Company company;
    Mapping mapping;
    std::vector<Tally> tallies;  ///< what the walk left out; in the first unit only

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive& kind& grain_bytes& files& begin& end& dialect& company& mapping& tallies;
    }
};

/// The input, cut into units in input order. The cuts depend on the input and the options alone.
class InputPlan {
public:
    /// Walks `arguments` (files, folders, pipes or "-"), leaving out the folder `output`.
    /// Throws UsageError for a wrong option, and Error for an input that is missing or unreadable.
    InputPlan(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
              std::uint64_t grain_bytes = default_grain_bytes, const KnownRoots& known_roots = {},
              const MappedIndex& index = {});

    [[nodiscard]] const std::vector<UnitSummary>& summaries() const { return summaries_; }
    [[nodiscard]] Unit unit(std::size_t number) const;
    [[nodiscard]] const Mapping& mapping() const { return mapping_; }

    /// A hash of the places, sizes, times and byte ranges of the unit's files: equal as long as they are unchanged.
    [[nodiscard]] std::uint64_t fingerprint(std::size_t number) const { return spans_.at(number).fingerprint; }

    /// The folder whose name is not in front of its files' sources, if there is one.
    [[nodiscard]] const std::string& root() const { return walked_.root; }

    /// The error that the reader of some file will give because its format is in doubt, if that is known already.
    [[nodiscard]] const std::string& doubt() const { return surveyed_.doubt; }

    /// Throws IoError if a file is gone, or has changed since it was planned.
    void check_unchanged() const;

private:
    class Builder;

    /// Whole files, or one file that several units share.
    struct FileGroup {
        PackedFiles files;
        Dialect dialect;
    };

    struct Span {
        std::size_t group;
        std::uint64_t begin;
        std::uint64_t end;
        std::uint64_t fingerprint;
    };

    std::uint64_t grain_bytes_;
    Mapping mapping_;
    std::vector<UnitSummary> summaries_;
    std::vector<Span> spans_;
    std::vector<FileGroup> groups_;
    WalkSummary walked_;
    CompanySurvey::Findings surveyed_;
};

}  // namespace mpindex
