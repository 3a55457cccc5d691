#pragma once

#include "input/mapper.hpp"

// A Parquet row as it travels between ranks, which needs no Arrow: its size in 8 bytes, and then its values.
namespace mpindex {

/// What stands before each value in a row.
struct ParquetCell {
    std::uint32_t size;
    std::uint32_t column : 24;
    std::uint32_t type : 6;  ///< a ValueType
    std::uint32_t in_list : 1;
    std::uint32_t is_unread : 1;  ///< the value is the column's size in a row group, in 8 bytes
};

void parse_parquet_row(std::string_view row, Mapper& mapper, Draft& draft);

/// An object with a member for each column, under its dotted name.
[[nodiscard]] std::string_view parquet_row_as_json(std::string_view row, Draft& draft);

}  // namespace mpindex
