#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mpindex {

inline constexpr std::uint64_t max_record_bytes = std::uint64_t{256} << 20;
inline constexpr std::size_t max_id_bytes = 4096;
/// Archives and compressed files inside one another.
inline constexpr unsigned max_container_depth = 8;
/// Arrays inside one another in a text field.
inline constexpr unsigned max_field_depth = 32;

/// The largest record that may be held in `memory_limit` bytes, along with its decoded text.
[[nodiscard]] std::uint64_t largest_record(std::uint64_t memory_limit);

/// Throws MemoryTooSmall for a record of `size` bytes, which `where` names.
[[noreturn]] void throw_record_needs_memory(std::string_view where, std::uint64_t size);

}  // namespace mpindex
