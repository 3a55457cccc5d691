#pragma once

// The dictionary, runs and merges know keys, not fields. A term of the first field is its own key. One of any other has
// before it a byte that UTF-8 never uses and the field's number, so keys sort by field and then by term.

#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/hash.hpp"

namespace mpindex {

inline constexpr char field_mark = '\xFF';
inline constexpr std::size_t field_mark_bytes = 2;

[[nodiscard]] inline std::string key_of(std::uint32_t field, std::string_view term) {
    return field == 0 ? std::string(term) : std::string{field_mark, static_cast<char>(field)}.append(term);
}

/// The same for a padded term, and padded in turn. It may lie in `space`.
[[nodiscard]] inline std::string_view padded_key_of(std::uint32_t field, std::string_view term, Bytes& space) {
    if (field == 0) return term;
    space.clear();
    space.push_back(field_mark);
    space.push_back(static_cast<char>(field));
    space.append(term);
    return space.view();
}

[[nodiscard]] inline std::uint32_t field_of(std::string_view key) {
    return key.size() >= field_mark_bytes && key[0] == field_mark ? static_cast<unsigned char>(key[1]) : 0;
}

[[nodiscard]] inline std::string_view term_of(std::string_view key) {
    return field_of(key) == 0 ? key : key.substr(field_mark_bytes);
}

/// It leaves the field out, so that one segment answers for a term in all fields.
[[nodiscard]] inline std::uint64_t hash_of_key(std::string_view key) {
    return hash_bytes(term_of(key));
}

}  // namespace mpindex
