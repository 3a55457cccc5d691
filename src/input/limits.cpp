#include "input/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/skip.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t copies_of_a_record = 3;
/// Far more than holding it takes, so that the budget which follows can invert it even if all its words differ.
constexpr std::uint64_t bytes_to_invert_a_byte = 16;
constexpr std::uint64_t always_held_bytes = 64 << 10;

}  // namespace

std::uint64_t largest_record(std::uint64_t memory_limit) {
    return std::clamp(memory_limit / copies_of_a_record, always_held_bytes, max_record_bytes);
}

void check_field_count(std::size_t count) {
    if (count <= max_fields) return;
    throw BadInput(reasons::too_large, fmt::format("the record has more than {} fields", with_commas(max_fields)));
}

void throw_record_needs_memory(std::string_view where, std::uint64_t size) {
    throw MemoryTooSmall(fmt::format("{}: a record of {} does not fit in memory", printable(where), human_bytes(size)),
                         size * bytes_to_invert_a_byte);
}

}  // namespace mpindex
