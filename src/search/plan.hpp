#pragma once

#include <deque>

#include "index/index_reader.hpp"
#include "search/accumulator.hpp"
#include "search/model.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// One accumulator for each depth of groups, added as they are needed.
using Accumulators = std::deque<Accumulator>;

/// A part of a query with its terms looked up in every slice. It refers to its QueryNode.
struct PlanNode {
    const QueryNode* query = nullptr;
    std::vector<TermInfo> lists;  ///< by slice, then by term; without documents where the slice lacks the term
    ScoredWords statistics;
    std::unique_ptr<Scorer> scorer;
    std::uint64_t cost = 0;  ///< at least its number of live matches, and the same in any index of those documents
    std::vector<PlanNode> clauses;  ///< by role, then by cost
};

/// A query made ready for one index. The index and the query must outlive it.
class Plan {
public:
    /// Until `rank_by` is called, a query that is one term or phrase scores its frequency.
    /// Throws Error for a phrase if the index has no positions.
    Plan(const IndexReader& index, const QueryNode& query);

    void rank_by(const Ranking& ranking, const CollectionStatistics& collection);

    [[nodiscard]] const IndexReader& index() const { return index_; }
    [[nodiscard]] const PlanNode& root() const { return root_; }
    [[nodiscard]] bool has_bounds() const { return has_bounds_; }

    /// Null if nothing in that slice can match.
    [[nodiscard]] std::unique_ptr<Matcher> matcher(const PlanNode& node, std::size_t slice, Accumulators& accumulators,
                                                   std::size_t depth = 0) const;

private:
    [[nodiscard]] PlanNode look_up(const QueryNode& query) const;
    void look_up_words(PlanNode& node) const;
    [[nodiscard]] std::unique_ptr<Matcher> words_matcher(const PlanNode& node, std::size_t slice) const;

    const IndexReader& index_;
    std::uint64_t documents_;
    std::unique_ptr<Model> model_;
    bool has_bounds_ = false;
    PlanNode root_;
};

/// Throws Error, naming the option that would have kept them, unless the index has positions.
void require_positions(const IndexReader& index);

}  // namespace mpindex
