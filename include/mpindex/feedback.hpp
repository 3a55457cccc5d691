#pragma once

// Pseudo-relevance feedback: a query gains terms from its best documents. docs/feedback.md has the formulas.

#include <cstdint>
#include <span>
#include <string>

#include "mpindex/index.hpp"

namespace mpindex {

enum class FeedbackMethod : std::uint8_t { none, rm3, rocchio };

/// The defaults are Anserini's.
struct Feedback {
    FeedbackMethod method = FeedbackMethod::none;
    std::uint64_t documents = 10;
    std::uint64_t terms = 10;
    float original_weight = 0.5F;  ///< from 0, for the new terms alone, to 1, for the query alone

    bool operator==(const Feedback&) const = default;
};

/// Such as "rm3 (10 documents, 10 terms, original weight 0.5)".
[[nodiscard]] std::string describe(const Feedback& feedback);

/// Throws UsageError for a value out of range, and Error if feedback is asked of an index without stored text.
void check_feedback(const Index& index, const Feedback& feedback);

/// The query with the terms that the first of `best` give it, from the fields that `scope` searches. They may be its
/// own hits, or any other documents with scores. Throws as `check_feedback` and Index::search do.
[[nodiscard]] Query expand(const Index& index, Query query, std::span<const Hit> best, const Feedback& feedback,
                           const Scope& scope = {});

/// The same, after searching for the best documents. Search for the result with the same options.
[[nodiscard]] Query expand(const Index& index, const Query& query, const SearchOptions& options,
                           const Feedback& feedback);

}  // namespace mpindex
