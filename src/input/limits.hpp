#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mpindex {

inline constexpr std::uint64_t max_record_bytes = std::uint64_t{256} << 20;
/// The limit of a reader that has no budget of its own.
inline constexpr std::uint64_t memory_for_any_record = std::uint64_t{2} << 30;
inline constexpr std::size_t max_id_bytes = 4096;
/// Cells in a row, keys and values in a JSON record, and tags in any other.
inline constexpr std::size_t max_record_values = 1'000'000;
/// Arrays inside one another in a text field.
inline constexpr unsigned max_field_depth = 32;

/// The largest record that may be held in `memory_limit` bytes, along with its decoded text.
[[nodiscard]] std::uint64_t largest_record(std::uint64_t memory_limit);

/// Throws BadInput if `count` is past max_record_values.
void check_field_count(std::size_t count);

/// What each of a record's values may take while it is mapped.
inline constexpr std::uint64_t bytes_of_a_value = 64;

[[nodiscard]] inline std::size_t most_values(std::uint64_t memory_limit) {
    return std::clamp<std::uint64_t>(memory_limit / bytes_of_a_value, max_record_values / 16, max_record_values);
}

/// For a `count` past most_values: throws as check_field_count does, or else MemoryTooSmall.
[[noreturn]] void refuse_values(std::size_t count, std::string_view where);

/// Throws MemoryTooSmall for a record of `size` bytes, which `where` names. Its `head` shows what inverting it takes.
[[noreturn]] void throw_record_needs_memory(std::string_view where, std::uint64_t size, std::string_view head = {});

}  // namespace mpindex
