#pragma once

#include <cstdint>
#include <vector>

#include "input/dialect.hpp"
#include "input/files/company.hpp"
#include "input/files/packed_files.hpp"
#include "input/mapping.hpp"
#include "input/tally.hpp"
#include "mpindex/records.hpp"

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
    Dialect dialect;  ///< of a byte range's file, or of a program's own records
    Company company;
    Mapping mapping;
    std::vector<Tally> tallies;  ///< what the walk left out; in the first unit only
    RecordSource records;        ///< if its dialect is from memory; it does not travel

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & kind & grain_bytes & files & begin & end & dialect & company & mapping & tallies;
    }
};

}  // namespace mpindex
