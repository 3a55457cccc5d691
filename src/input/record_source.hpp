#pragma once

#include "input/stream/byte_source.hpp"
#include "mpindex/records.hpp"

namespace mpindex {

/// What messages and made-up ids call a program's own records.
inline constexpr std::string_view records_name = "records";

/// The records as JSON Lines. Adds what it reads to `bytes_read`.
[[nodiscard]] SourcePtr open_records(RecordSource records, std::uint64_t& bytes_read);

}  // namespace mpindex
