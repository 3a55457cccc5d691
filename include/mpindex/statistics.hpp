#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "mpindex/index.hpp"
#include "mpindex/progress.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

/// All that `mpindex stats` prints. Deleted documents count only in `records`, `deleted` and `bytes`.
struct Statistics {
    bool finished = true;  ///< if not, the finished slices are counted, and `settings` are unknown
    IndexSettings settings;

    std::uint64_t records = 0;  ///< the sum of the next three
    std::uint64_t documents = 0;
    std::uint64_t deleted = 0;
    std::uint64_t skipped = 0;
    std::uint64_t skipped_files = 0;
    std::map<std::string, std::uint64_t> skipped_by_reason;  ///< records and files
    std::uint64_t documents_without_terms = 0;
    std::map<std::string, std::uint64_t> also_counted;

    std::uint64_t terms = 0;
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::vector<FieldStats> fields;  ///< of text or weights, if it is finished
    std::uint64_t slices = 0;
    std::uint64_t segments = 0;
    std::uint64_t bytes = 0;
};

/// Unlike `Index::stats`, it takes an unfinished index too, and counts the terms, for which it may have to read them
/// all.
[[nodiscard]] Statistics read_statistics(const std::string& index, const Watch& watch = {});

}  // namespace mpindex
