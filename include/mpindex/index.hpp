#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/query.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

/// A document's place in input order, from 0. It holds for the Index that gave it; compacting renumbers documents.
using DocumentNumber = std::uint64_t;

/// Deleted documents count in `deleted` and `bytes` alone, until the index is compacted.
struct IndexStats {
    std::uint64_t documents = 0;
    std::uint64_t deleted = 0;
    std::uint64_t skipped = 0;  ///< records that were read but not indexed
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::uint64_t slices = 0;
    std::uint64_t bytes = 0;  ///< of the segments
};

struct SearchOptions {
    std::size_t k = 10;
    Ranking ranking;
    bool exhaustive = false;  ///< scores every match; slower, with the same result
};

struct Hit {
    std::string id;
    float score = 0;
    DocumentNumber document = 0;

    bool operator==(const Hit&) const = default;
};

struct MatchCount {
    std::uint64_t documents = 0;
    std::uint64_t occurrences = 0;  ///< of a query in Syntax::phrase, overlapping ones included; otherwise 0
    std::vector<std::string> ids;   ///< of the first matches in input order

    bool operator==(const MatchCount&) const = default;
};

/// Where a document came from.
struct DocumentOrigin {
    std::string id;
    std::string source;
    std::uint64_t record = 0;  ///< its number in that file, from 1
};

/// The views last for the call that receives them.
struct Posting {
    DocumentNumber document = 0;
    std::string_view id;
    std::uint32_t frequency = 0;               ///< 1 in an index that keeps no frequencies
    std::span<const std::uint32_t> positions;  ///< empty in an index that keeps none
};

/// The view lasts for the call that receives it. An index without frequencies counts one occurrence a document.
struct TermCounts {
    std::string_view term;
    std::uint64_t documents = 0;
    std::uint64_t occurrences = 0;
};

/// Reads one commit of an index; later commits do not change what it sees. It needs no MPI, and any number of threads
/// may use it at once. Deleted documents count in no answer. Any call may throw CorruptFile.
class Index {
public:
    /// Reads no postings. Throws Error if `folder` holds no finished index.
    explicit Index(const std::string& folder);
    Index(Index&&) noexcept;
    Index& operator=(Index&&) noexcept;
    ~Index();

    [[nodiscard]] const std::string& folder() const;
    [[nodiscard]] const IndexSettings& settings() const;
    [[nodiscard]] IndexStats stats() const;

    /// The best `k` matches by falling score, and equal scores by id, ascending as bytes.
    /// Throws QueryError, UsageError for a bad ranking, and Error for a phrase if the index has no positions.
    [[nodiscard]] std::vector<Hit> search(const Query& query, const SearchOptions& options = {}) const;

    /// Counts all matches and lists the first `max_ids`. Throws as `search` does.
    [[nodiscard]] MatchCount count(const Query& query, std::size_t max_ids = 0) const;

    /// False if the analyzer leaves nothing of the query, which then matches no document.
    [[nodiscard]] bool has_terms(const Query& query) const;

    [[nodiscard]] std::optional<DocumentNumber> find(std::string_view id) const;

    /// These three throw UsageError for a number that no document has.
    [[nodiscard]] DocumentOrigin origin(DocumentNumber document) const;

    /// The document's fields with a line break between them. Throws Error if the index stores no text.
    [[nodiscard]] std::string text(DocumentNumber document) const;

    /// One line of that text, where the query matches best, with each matching word between `open` and `close`.
    /// White space becomes one space, and other control characters become `\xNN`.
    [[nodiscard]] std::string snippet(DocumentNumber document, const Query& query, std::string_view open = "[",
                                      std::string_view close = "]") const;

    /// Visits, in input order, the documents that hold `term`, which is taken as indexed and not analysed.
    void postings(std::string_view term, const std::function<void(const Posting&)>& visit) const;

    /// Visits the terms that start with `prefix`, in byte order.
    void terms(std::string_view prefix, const std::function<void(const TermCounts&)>& visit) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
