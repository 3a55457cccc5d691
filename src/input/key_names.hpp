#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// What the name of a key or a column says. Letter case never matters.
namespace mpindex {

/// In order of preference.
inline constexpr std::array<std::string_view, 7> known_id_keys{"id",    "_id",    "pid",     "docid",
                                                               "docno", "doc_id", "cord_uid"};

/// In the order in which they are indexed.
inline constexpr std::array<std::string_view, 11> known_text_keys{
    "url", "title", "headings", "abstract", "text", "body", "segment", "passage", "content", "raw_content", "contents"};

/// Those that are text wherever they stand, unless `contents` is.
inline constexpr std::span<const std::string_view> usual_text_keys = std::span(known_text_keys).subspan(1, 7);

[[nodiscard]] bool is_among(std::string_view name, std::span<const std::string_view> names);
[[nodiscard]] bool is_among(std::string_view name, std::span<const std::string> names);

/// As `article_id`, `paperId` and `uuid` do.
[[nodiscard]] bool sounds_like_id(std::string_view name);

/// Whether one slip of the fingers turns one name into the other.
[[nodiscard]] bool is_misspelling(std::string_view one, std::string_view other);

/// The position of the column that "1", "2" and so on stand for.
[[nodiscard]] std::optional<std::size_t> column_numbered(std::string_view name);

/// For messages: `'id', 'text'`.
[[nodiscard]] std::string quoted_names(std::span<const std::string> names);

}  // namespace mpindex
