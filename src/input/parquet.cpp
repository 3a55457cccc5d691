#include "input/parquet.hpp"

namespace mpindex {
namespace {

[[noreturn]] void throw_no_arrow() {
    throw BadInput(reasons::wrong_format, "this mpindex was built without Arrow, which Parquet needs");
}

}  // namespace

std::vector<RowGroupSize> parquet_row_groups(const InputFile& /*file*/, const InputOptions& /*options*/) {
    throw_no_arrow();
}

ParquetRows open_parquet(const InputFile& /*file*/, std::uint64_t /*first_group*/, std::uint64_t /*end_group*/,
                         const InputOptions& /*options*/, std::uint64_t /*memory_limit*/, Dialect& /*dialect*/) {
    throw_no_arrow();
}

}  // namespace mpindex
