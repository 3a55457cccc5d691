#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

inline constexpr const char* manifest_name = "manifest.json";
inline constexpr const char* skipped_name = "skipped.tsv";
inline constexpr const char* build_log_name = "build.json";
inline constexpr const char* resume_name = "resume";

/// The unit of `Counts::verbosity`.
inline constexpr std::uint64_t verbosity_scale = 1 << 16;

/// Totals over documents, deleted ones included until they are compacted away.
struct Counts {
    std::uint64_t documents = 0;
    std::uint64_t empty_documents = 0;  ///< those without terms
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::uint64_t verbosity = 0;                   ///< the sum of length / distinct terms, each rounded down
    std::uint64_t bad_records = 0;                 ///< the skipped records that were errors
    std::map<std::string, std::uint64_t> skipped;  ///< by reason
    std::map<std::string, std::uint64_t> tallies;  ///< whatever else was counted

    void add_document(std::uint32_t length, std::uint32_t distinct_terms) {
        ++documents;
        tokens += length;
        postings += distinct_terms;
        if (length == 0) {
            ++empty_documents;
        } else {
            verbosity += length * verbosity_scale / distinct_terms;
        }
    }
    Counts& operator+=(const Counts& other);
    [[nodiscard]] std::uint64_t skipped_records() const;
    bool operator==(const Counts&) const = default;
};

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
};

struct Manifest {
    IndexSettings settings;
    std::vector<InputInfo> inputs;
    std::vector<SliceInfo> slices;
    std::uint64_t skipped_checksum = 0;  ///< of skipped.tsv; 0 without one

    [[nodiscard]] Counts totals() const;
    /// Each slice with each of its ranges, in order.
    [[nodiscard]] std::vector<std::pair<const SliceInfo*, std::uint32_t>> segments() const;
    /// Numbers the slices' documents one after another.
    void assign_bases(std::uint64_t first_base = 0);
};

[[nodiscard]] std::string to_text(const Manifest& manifest);

/// Throws CorruptFile, naming `file`, unless `text` is just as `to_text` gave it.
[[nodiscard]] Manifest parse_manifest(std::string_view text, const fs::path& file);

/// Throws Error if `index` is no index, or an unfinished one.
[[nodiscard]] Manifest read_manifest(const fs::path& index);

/// Throws UsageError if writing `output` would replace, or pass for, one of the files of `index`.
void refuse_to_replace_index_file(const fs::path& output, const fs::path& index);

[[nodiscard]] std::string_view name_of(PostingsLevel level);

}  // namespace mpindex
