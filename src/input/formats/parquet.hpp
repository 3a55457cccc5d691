#pragma once

#include <memory>
#include <vector>

#include "input/files/input_file.hpp"
#include "input/mapping.hpp"

// Parquet, through Arrow. In a build without Arrow, opening a file throws BadInput and says how to get one with it.
namespace mpindex {

struct RowGroupSize {
    std::uint64_t disk_bytes = 0;
    std::uint64_t text_bytes = 0;
};

/// Throws BadInput if the file is damaged or lacks the columns to index.
[[nodiscard]] std::vector<RowGroupSize> parquet_row_groups(const InputFile& file, const InputOptions& options);

struct RowGroupRange {
    std::uint64_t begin = 0;
    std::uint64_t end = UINT64_MAX;
    std::uint64_t memory_limit = UINT64_MAX;
};

/// A run of row groups as a stream of rows that a parser can read without Arrow.
struct ParquetRows {
    SourcePtr rows;
    std::uint64_t rows_before = 0;
};

/// Fills in the header of `dialect`. Each row starts with its size in 8 bytes.
[[nodiscard]] ParquetRows open_parquet(const InputFile& file, const RowGroupRange& range, const Mapping& mapping,
                                       Dialect& dialect, std::uint64_t& disk_bytes);

}  // namespace mpindex
