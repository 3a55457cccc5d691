#pragma once

#include "input/mapper.hpp"

namespace mpindex {

/// A row of TSV or CSV.
class RowParser {
public:
    void parse(std::string_view record, Mapper& mapper, Draft& draft);

private:
    std::vector<std::string_view> cells_;
};

}  // namespace mpindex
