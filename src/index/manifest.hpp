#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "index/counts.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

inline constexpr const char* manifest_name = "manifest.json";
inline constexpr const char* skipped_name = "skipped.tsv";
inline constexpr const char* build_log_name = "build.json";
inline constexpr const char* resume_name = "resume";

struct SegmentInfo {
    std::uint64_t bytes = 0;
    std::uint64_t checksum = 0;
    std::uint64_t terms = 0;

    bool operator==(const SegmentInfo&) const = default;
};

struct SliceInfo {
    std::uint64_t base = 0;  ///< the number of its first document in the index
    Counts counts;
    std::vector<SegmentInfo> segments;
    std::uint64_t deleted = 0;
    std::uint64_t deletions_checksum = 0;
    std::optional<Counts> deleted_counts;  ///< the share of `counts` that is deleted; version 1 did not record it
    std::string unknown_keys;              ///< a JSON object of what a later release wrote, or empty

    /// The folder's name, which follows from the segments' content.
    [[nodiscard]] std::string name() const;
    /// The bitmap of deleted documents in that folder; there is one if any are deleted.
    [[nodiscard]] std::string deletions_name() const;
    [[nodiscard]] std::uint64_t bytes() const;
    bool operator==(const SliceInfo&) const = default;
};

[[nodiscard]] std::string segment_name(std::uint32_t range);

/// What one command read.
struct InputInfo {
    std::vector<std::string> names;  ///< of its first arguments, without their folders
    std::uint64_t bytes = 0;
    std::string root;  ///< the folder whose files have sources without a folder's name in front, or empty
    std::string unknown_keys;
};

struct Manifest {
    IndexSettings settings;
    std::vector<InputInfo> inputs;
    std::vector<SliceInfo> slices;
    std::uint64_t skipped_checksum = 0;  ///< of skipped.tsv; 0 without one
    std::string mapping;                 ///< a JSON object that says how records became documents, or empty
    std::string unknown_keys;

    /// With the deleted documents. IndexReader::live_totals leaves them out.
    [[nodiscard]] Counts totals() const;
    /// Each slice with each of its ranges, in order.
    [[nodiscard]] std::vector<std::pair<const SliceInfo*, std::uint32_t>> segments() const;
    /// Numbers the slices' documents one after another.
    void assign_bases(std::uint64_t first_base = 0);
};

[[nodiscard]] std::string to_text(Manifest manifest);

/// Reads every released version. Throws CorruptFile, naming `file`, if `text` is damaged, and Error if it has a value
/// or a required feature of a later release. Other keys that are unknown are kept, and `to_text` writes them again.
[[nodiscard]] Manifest parse_manifest(std::string_view text, const fs::path& file);

/// Throws Error if `index` is no index, or an unfinished one.
[[nodiscard]] Manifest read_manifest(const fs::path& index);

/// For a writer that cannot carry `unknown_keys` of `index` over. Throws Error if there are any.
void refuse_to_drop(const std::string& unknown_keys, const fs::path& index);

}  // namespace mpindex
