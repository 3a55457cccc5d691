#pragma once

// The scores of documents that the caller names. Each call throws as Index::search does, and UsageError for a number
// that no document has. None heeds Scope::slices.

#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "mpindex/index.hpp"

namespace mpindex {

/// The order of Index::search.
[[nodiscard]] inline bool ranks_before(const Hit& one, const Hit& other) {
    return std::tie(other.score, one.id) < std::tie(one.score, other.id);
}

/// Ranks only `documents`, with the scores and in the order of Index::search. Those that the query does not match
/// score 0; those that the filter leaves out are not returned.
[[nodiscard]] std::vector<Hit> rescore(const Index& index, const Query& query,
                                       std::span<const DocumentNumber> documents, const SearchOptions& options);

/// A term, phrase, pattern or range of a query.
struct QueryPart {
    std::string field;  ///< empty for the fields that bm25f combines, and for all that are searched
    std::string text;   ///< terms as indexed; a phrase is in quotes, with ? for a word that was left out
    float weight = 1;

    bool operator==(const QueryPart&) const = default;
};

/// The parts that can add to a score, with the terms of any feedback among them; heaviest first.
[[nodiscard]] std::vector<QueryPart> query_parts(const Index& index, const Query& query);

struct ScorePart : QueryPart {
    float score = 0;
};

/// The parts that add up to a document's score, largest first; none if it does not match.
[[nodiscard]] std::vector<ScorePart> explain(const Index& index, const Query& query, DocumentNumber document,
                                             const SearchOptions& options = {});

}  // namespace mpindex
