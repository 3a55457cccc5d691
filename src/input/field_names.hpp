#pragma once

#include <span>
#include <string>
#include <string_view>

#include "input/dialect.hpp"

namespace mpindex {

/// Whether a key or column of this name can give the id, or text. Letter case does not matter.
[[nodiscard]] bool is_id_name(std::string_view name, const InputOptions& options);
[[nodiscard]] bool is_text_name(std::string_view name, const InputOptions& options);

/// What fields are called in a format, and so whether the options may give them by number.
enum class FieldKind : std::uint8_t { key, column };

/// Picks the id and the text among fields with these names. Throws BadInput if none gives text, or if the id that the
/// options name is not there.
[[nodiscard]] Columns choose_columns(std::span<const std::string> names, FieldKind kind, const InputOptions& options);

/// The same for a table without a header.
[[nodiscard]] Columns choose_numbered_columns(const InputOptions& options);

}  // namespace mpindex
