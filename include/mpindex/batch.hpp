#pragma once

// Queries that ranks and threads share. Where a call takes ranks, all of them make it, each with its own Index and the
// same options. The master alone reads and writes the files and is called back, one call at a time, on any thread. What
// a callback throws reaches the caller as itself. The results are the same at any number of ranks and threads.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mpindex/eval.hpp"
#include "mpindex/feedback.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/progress.hpp"
#include "mpindex/ranked_run.hpp"
#include "mpindex/ranks.hpp"

namespace mpindex {

/// Throws UsageError if the filter is malformed, or if it or a weight names a field that cannot serve. The calls below
/// do this first, so that the fault is not laid to each query.
void check_scope(const Index& index, const Scope& scope);

/// How topics are searched for. Each is its text, or else its vector.
struct TopicOptions {
    SearchOptions search{.k = 1000};
    bool remove_query = false;  ///< leaves out a document whose id is the topic's
    bool pretokenized = false;  ///< as in a Query
    Syntax syntax = Syntax::plain;
    Feedback feedback;
    /// If not empty, an id up to the last of these names a passage's document. Hits are then documents, each with the
    /// score and the number of its best passage, and `k` counts those.
    std::string max_passage;
    /// In each rank. With 0, a lone rank takes as many cores as the work is worth, and one of several takes one.
    unsigned threads = 0;
    Watch watch;
};

/// As `check_scope` and `check_feedback`.
void check_topic_options(const Index& index, const TopicOptions& options);

struct BestHits {
    Query query;  ///< with what feedback has added
    std::vector<Hit> hits;
};

/// Searches for one text, slice by slice. Only the master's result is set. Throws as Index::search does.
BestHits search_query(const Index& index, const std::string& text, const TopicOptions& options,
                      const Communicator& ranks = this_process());

struct QueryFileOptions : TopicOptions {
    /// Makes the text of an answer. It is called on any rank and thread, and must be set.
    std::function<std::string(const ListedQuery&, const BestHits&)> format;
};

struct QueryAnswer {
    std::string text;
    bool has_terms = true;  ///< see Index::has_terms
    std::string error;      ///< why the query has no answer; empty if it has one
};

using AnswerVisitor = std::function<void(const ListedQuery&, const QueryAnswer&)>;

/// Visits each query of a file, in order, with its answer. Those of a pipe are answered as they arrive, and progress is
/// reported before more are awaited. A bad query does not end the call.
void search_queries(const Index& index, const QueryFile& file, const QueryFileOptions& options,
                    const AnswerVisitor& visit, const Communicator& ranks = this_process());

using TopicVisitor = std::function<void(const Topic&, std::span<const Hit>)>;

/// Visits each of the master's topics, in order, with its best hits.
void search_topics(const Index& index, std::span<const Topic> topics, const TopicOptions& options,
                   const TopicVisitor& visit, const Communicator& ranks = this_process());

/// Members are the options of `mpindex run` with the same names.
struct RunOptions : TopicOptions {
    std::vector<std::string> topic_fields;
    std::string only_judged;  ///< a file of judgments
    std::string exclude;      ///< a file of judgments, whose relevant documents are left out
    std::string rescore;      ///< a run; only its topics are answered, and only with its documents
    std::string tag = "mpindex";

    /// If set, gives a topic's part of the file in place of TREC's lines. It is called on any rank and thread.
    std::function<std::string(const Topic&, std::span<const Hit>)> format;

    /// Gets the notices of the topics, and word of the first few that find nothing.
    std::function<void(const std::string&)> on_note;
};

/// Only the master's is set.
struct RunSummary {
    std::uint64_t topics = 0;
    std::uint64_t topics_without_results = 0;
};

/// Searches for each topic of a file, and writes a TREC run as an `Output`.
RunSummary write_run(const Index& index, const std::string& topics, const std::string& output,
                     const RunOptions& options = {}, const Communicator& ranks = this_process());

/// A value, and what messages call it.
template <class Value>
struct Named {
    std::string name;
    Value value;
};

/// What the files of RunOptions hold.
struct RunInput {
    Named<std::vector<Topic>> topics;
    std::optional<Named<Qrels>> only_judged;
    std::optional<Named<Qrels>> exclude;
    std::optional<Named<Run>> rescore;
    std::function<void(const std::string&)> on_note;  ///< hears of topics that `rescore` and `topics` do not share
};

/// As `write_run`, from memory and to memory. Only the master's input counts, and only its result is set.
[[nodiscard]] RankedRun run_topics(const Index& index, RunInput input, const TopicOptions& options = {},
                                   const Communicator& ranks = this_process());

struct CountOptions {
    Syntax syntax = Syntax::full;
    std::size_t max_ids = 0;    ///< of the first matches, to be listed
    bool pretokenized = false;  ///< as in a Query
    Scope scope;
    std::string by;        ///< a field to count by, as `Index::count_by` does
    unsigned threads = 0;  ///< as in TopicOptions
    Watch watch;
};

struct QueryCount {
    MatchCount count;
    std::vector<ValueCount> by_value;  ///< in place of `count`, where the options name a field
    bool has_terms = true;             ///< see Index::has_terms
    std::string error;                 ///< why the query has no count; empty if it has one
};

/// Counts the matches of one text, slice by slice. Only the master's result is set. Throws as Index::count does.
QueryCount count_query(const Index& index, const std::string& text, const CountOptions& options,
                       const Communicator& ranks = this_process());

using CountVisitor = std::function<void(const ListedQuery&, const QueryCount&)>;

/// As `search_queries`, with each query's count.
void count_queries(const Index& index, const QueryFile& file, const CountOptions& options, const CountVisitor& visit,
                   const Communicator& ranks = this_process());

}  // namespace mpindex
