#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/input_options.hpp"

// The keys that the options name.
namespace mpindex {

/// The value of --id-field that asks for `path:number`.
inline constexpr std::string_view no_id_key = "none";

enum class KeyRole : std::uint8_t {
    // These count a key's bytes.
    id,
    text,
    weights,
    keyword,
    number,
    date,
    left_out,
    surplus,    ///< the words by which a left-out key passed the text, in the records where it did
    documents,  ///< of no key, like the next
    numbered,   ///< documents named `path:number`
};

struct NamedKey {
    std::string key;
    KeyRole role;
    std::string_view option;
    std::string field;        ///< empty for an id
    std::uint32_t place = 0;  ///< of that field among the text fields, the keywords, or the numbers and dates
};

/// In the order of their roles, and within a role in that of their fields.
[[nodiscard]] std::vector<NamedKey> named_keys(const InputOptions& options);
[[nodiscard]] std::vector<std::string> keys_with_role(KeyRole role, const InputOptions& options);

[[nodiscard]] inline bool names_text(const InputOptions& options) {
    return !options.text_fields.empty() || !options.fields.empty();
}

/// Whether any option names this key.
[[nodiscard]] bool is_named(std::string_view name, const InputOptions& options);

/// Whether a key of this name can give what is indexed, or leads to one that can: by the options, or else by default.
[[nodiscard]] bool is_text_name(std::string_view name, const InputOptions& options);

/// Throws BadInput if a table with these columns lacks an id, a text or weights that the options name, or any text.
/// A table without a header has no names.
void check_columns(std::span<const std::string> names, const InputOptions& options);

/// Throws UsageError for options that cannot be right.
void check_key_options(const InputOptions& options);

}  // namespace mpindex
