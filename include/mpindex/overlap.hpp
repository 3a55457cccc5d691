#pragma once

// Finding which parts of a text stand word for word in an index's documents. A word is a term of the index's analyzer,
// so stop words do not count, though each must leave its gap.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/progress.hpp"
#include "mpindex/ranks.hpp"

namespace mpindex {

/// A run of the text's words that stands in one field of one document, and lies within no longer such run.
struct OverlapSpan {
    std::uint64_t start = 0;  ///< in code points of the text
    std::uint64_t end = 0;
    std::uint64_t first_word = 0;  ///< from 0
    std::uint64_t words = 0;
    std::uint64_t documents = 0;
    std::vector<std::string> ids;  ///< of the first documents in input order
    std::string context;           ///< the run as the first has it, and some text around; empty without stored text

    bool operator==(const OverlapSpan&) const = default;
};

struct Overlap {
    std::uint64_t words = 0;
    std::vector<OverlapSpan> spans;  ///< in the order of the text; neighbours may share words

    /// The words that lie in any span.
    [[nodiscard]] std::uint64_t covered() const;
    /// The words of the longest span, or 0.
    [[nodiscard]] std::uint64_t longest() const;

    bool operator==(const Overlap&) const = default;
};

struct OverlapOptions {
    std::size_t min_words = 13;
    std::size_t max_ids = 3;
    unsigned threads = 0;  ///< in each rank of `find_overlaps`; 0 lets it choose
    Watch watch;
};

/// Throws Error if the index has no positions, and UsageError if `min_words` is 0 or the text is not UTF-8.
[[nodiscard]] Overlap find_overlap(const Index& index, std::string_view text, const OverlapOptions& options = {});

/// Only the master's is set.
struct OverlapSummary {
    std::uint64_t texts = 0;
    std::uint64_t touched = 0;    ///< those with a span
    std::uint64_t too_short = 0;  ///< those with fewer words than a span needs
    std::uint64_t words = 0;
    std::uint64_t covered = 0;
};

using OverlapVisitor = std::function<void(const ListedQuery&, const Overlap&)>;

/// Visits each text of a file, in order, with its overlap. Ranks take part as in batch.hpp. A line that is no text
/// throws Error with its place.
OverlapSummary find_overlaps(const Index& index, const QueryFile& file, const OverlapOptions& options,
                             const OverlapVisitor& visit, const Communicator& ranks = this_process());

/// The same for texts in memory. Only the master's texts count, and only its result is set.
[[nodiscard]] std::vector<Overlap> find_overlaps(const Index& index, std::span<const std::string> texts,
                                                 const OverlapOptions& options = {},
                                                 const Communicator& ranks = this_process());

}  // namespace mpindex
