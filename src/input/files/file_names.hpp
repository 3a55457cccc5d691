#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "mpindex/input_options.hpp"

/// What the path of a file or archive member says about it.
namespace mpindex {

[[nodiscard]] std::string_view base_name(std::string_view path);

/// `a.html` for `a.html.gz`.
[[nodiscard]] std::string_view without_compression(std::string_view path);

/// `jsonl` for `a.jsonl.gz`, and `tar` for `a.tgz`.
[[nodiscard]] std::string_view format_extension(std::string_view path);

[[nodiscard]] bool has_archive_name(std::string_view path);

/// Whether the name is that of an index in CIFF, which has no magic number.
[[nodiscard]] bool has_index_name(std::string_view path);

/// A guess at the decoded size.
[[nodiscard]] std::uint64_t estimate_text_bytes(std::string_view path, std::uint64_t disk_bytes);

/// Whether any part of the path is hidden.
[[nodiscard]] bool is_hidden(std::string_view path);

[[nodiscard]] bool is_excluded(const std::string& path, const InputOptions& options);

/// Whether a file passes --exclude and --include. An archive passes the latter, since its members may.
[[nodiscard]] bool is_selected(const std::string& path, const InputOptions& options);

[[nodiscard]] bool has_code_name(std::string_view path);

/// Whether the name is that of prose or of source code.
[[nodiscard]] bool has_text_name(std::string_view path);

/// Whether the name is that of a README, a licence or the like.
[[nodiscard]] bool has_description_name(std::string_view path);

/// The name with `%XX` for each byte that is not UTF-8, so that names which differ stay apart in every output.
[[nodiscard]] std::string utf8_name(std::string_view name);

}  // namespace mpindex
