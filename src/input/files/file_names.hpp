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

/// A guess at the decoded size.
[[nodiscard]] std::uint64_t estimate_text_bytes(std::string_view path, std::uint64_t disk_bytes);

/// Whether any part of the path is hidden.
[[nodiscard]] bool is_hidden(std::string_view path);

[[nodiscard]] bool is_excluded(const std::string& path, const InputOptions& options);

/// Whether a file passes --exclude and --include. An archive passes the latter, since its members may.
[[nodiscard]] bool is_selected(const std::string& path, const InputOptions& options);

/// The READMEs and DTDs that come with TREC disks.
[[nodiscard]] bool is_trec_companion(std::string_view path);

/// The queries and judgments that come with a BEIR corpus.
[[nodiscard]] bool is_beir_companion(std::string_view path);

inline constexpr std::string_view trec_companion_cause = "a README or DTD of a TREC collection";
inline constexpr std::string_view beir_companion_cause = "the queries or qrels beside a BEIR corpus";

}  // namespace mpindex
