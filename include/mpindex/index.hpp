#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/query.hpp"
#include "mpindex/settings.hpp"
#include "mpindex/slice_range.hpp"

namespace mpindex {

/// A document's place in input order, from 0. It holds for the Index that gave it; compacting renumbers documents.
using DocumentNumber = std::uint64_t;

/// Of one text field.
struct FieldStats {
    std::string name;
    std::uint64_t documents = 0;  ///< those with a term in it
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
};

/// Deleted documents count in `deleted` and `bytes` alone, until the index is compacted.
struct IndexStats {
    std::uint64_t documents = 0;
    std::uint64_t deleted = 0;
    std::uint64_t skipped = 0;  ///< records that were read but not indexed
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::uint64_t slices = 0;
    std::uint64_t bytes = 0;  ///< of the segments
    std::vector<FieldStats> fields;
};

/// Where a query looks.
struct Scope {
    /// Only documents that match it are found, and their scores stay as they were. Its words search all text fields.
    std::optional<Query> filter;
    /// The text fields that words without a field search, with weights from 0.001 to 1,000. If empty, all at 1.
    std::map<std::string, float> field_weights;
    /// Only their documents are found, with the scores that they have in the whole index.
    SliceRange slices;
    /// If set, the thread that searches calls it after every few milliseconds of work, or sooner. What it throws ends
    /// the search. It must not search itself.
    std::function<void()> checkpoint;

    /// The same in other slices; by default in all.
    [[nodiscard]] Scope with_slices(SliceRange others = {}) const {
        return {filter, field_weights, others, checkpoint};
    }
};

/// How often each term of a query occurs, by a key that names the term and its field.
using QueryStatistics = std::map<std::string, ListCounts>;

/// Adds the statistics of some slices to those of others.
void add_statistics(QueryStatistics& sum, const QueryStatistics& part);

struct SearchOptions {
    std::size_t k = 10;
    Ranking ranking;
    bool exhaustive = false;  ///< scores every match; slower, with the same result
    Scope scope;
    /// The sum of Index::statistics over all slices. With it, a search opens no slice outside its scope.
    const QueryStatistics* statistics = nullptr;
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

struct ValueCount {
    std::string value;
    std::uint64_t documents = 0;

    bool operator==(const ValueCount&) const = default;
};

/// What a document has in one field. A number is in its shortest form, and a date in ISO 8601 and UTC.
struct FieldValues {
    Field field;
    std::vector<std::string> values;  ///< several only for a keyword

    bool operator==(const FieldValues&) const = default;
};

/// The text fields among them, with a line end between each two.
[[nodiscard]] std::string joined_text(std::span<const FieldValues> fields);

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

    /// The same ranking, with this index's own model if it names none.
    [[nodiscard]] Ranking ranking(Ranking given) const;

    /// The best `k` matches by falling score, and equal scores by id, ascending as bytes.
    /// Throws QueryError, UsageError for a bad ranking or field, and Error for a phrase if the index has no positions.
    [[nodiscard]] std::vector<Hit> search(const Query& query, const SearchOptions& options = {}) const;

    /// What the scope's slices give to the statistics that the query is scored with. Throws as `search` does.
    [[nodiscard]] QueryStatistics statistics(const Query& query, const Scope& scope = {}) const;

    /// Counts all matches and lists the first `max_ids`. Throws as `search` does.
    [[nodiscard]] MatchCount count(const Query& query, std::size_t max_ids = 0, const Scope& scope = {}) const;

    /// Counts the matches that have each value of a keyword, number or date field: most first, and then by value.
    [[nodiscard]] std::vector<ValueCount> count_by(const Query& query, std::string_view field,
                                                   const Scope& scope = {}) const;

    /// False if the analyzer leaves nothing of the query, which then matches no document.
    [[nodiscard]] bool has_terms(const Query& query) const;

    [[nodiscard]] std::optional<DocumentNumber> find(std::string_view id) const;

    /// This and the next four throw UsageError for a number that no document has.
    [[nodiscard]] DocumentOrigin origin(DocumentNumber document) const;

    /// The document's texts with a line break between them. Throws Error if the index stores no text.
    [[nodiscard]] std::string text(DocumentNumber document) const;

    /// The record as it was in the input. Throws Error if the index stores no records.
    [[nodiscard]] std::string record(DocumentNumber document) const;

    /// An entry for each field of the schema, but for text that the index does not store.
    [[nodiscard]] std::vector<FieldValues> fields(DocumentNumber document) const;

    /// One line of its text, where the query matches best, with each matching word between `open` and `close`.
    /// White space becomes one space, and other control characters become `\xNN`.
    [[nodiscard]] std::string snippet(DocumentNumber document, const Query& query, std::string_view open = "[",
                                      std::string_view close = "]", const Scope& scope = {}) const;

    /// Visits, in input order, the documents that hold `term`, which is taken as indexed and not analysed.
    /// This and `terms` take the name of a text or keyword field; without one they read the first field.
    void postings(std::string_view term, const std::function<void(const Posting&)>& visit,
                  std::string_view field = {}) const;

    /// Visits the terms that start with `prefix`, in byte order.
    void terms(std::string_view prefix, const std::function<void(const TermCounts&)>& visit,
               std::string_view field = {}) const;

    /// For mpindex's own use.
    struct State;
    [[nodiscard]] State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
