#pragma once

#include <deque>

#include "index/index_reader.hpp"
#include "mpindex/index.hpp"
#include "search/accumulator.hpp"
#include "search/checkpoint.hpp"
#include "search/model.hpp"
#include "search/query_tree.hpp"
#include "search/term_matcher.hpp"

namespace mpindex {

/// One accumulator for each depth of groups, added as they are needed.
using Accumulators = std::deque<Accumulator>;

/// For each text field, its weight, or 0 if only words that name it search it.
using FieldWeights = std::vector<float>;

/// A part of a query with its terms looked up in the plan's slices. It refers to its QueryNode.
/// Words or a pattern that search several fields have an optional clause for each.
struct PlanNode {
    const QueryNode* query = nullptr;
    ClauseRole role = ClauseRole::optional;
    std::uint32_t field = 0;
    std::vector<TermInfo> lists;  ///< by slice, then by term; without documents where the slice lacks the term
    ScoredWords statistics;
    std::unique_ptr<Scorer> scorer;
    bool combines_fields = false;  ///< its clauses give frequencies, and its own scorer the score
    bool counts = false;           ///< without a scorer, it scores its frequency
    std::uint64_t cost = 0;  ///< at least its number of live matches, and the same in any index of those documents
    std::vector<PlanNode> clauses;  ///< by role, then by cost; the optional ones by cost over weight
};

/// A query made ready for some slices of one index. All that it is given must outlive it.
class Plan {
public:
    /// `filter` may be null. Follow with `rank_by` or `count_occurrences` if scores matter.
    /// Costs and scores follow from the `given` statistics, or without them from those of the scope's slices.
    /// Throws Error for a phrase if the index has no positions.
    Plan(const IndexReader& index, const QueryNode& query, const QueryNode* filter, FieldWeights weights,
         const Scope& scope, const QueryStatistics* given);

    [[nodiscard]] QueryStatistics statistics() const;

    /// `totals` are those of the live documents.
    void rank_by(const Ranking& ranking, const Counts& totals);

    /// Lets a query that is one term or phrase score its frequency.
    void count_occurrences();

    [[nodiscard]] const IndexReader& index() const { return index_; }
    [[nodiscard]] auto slice_numbers() const { return index_.slice_numbers(slices_); }
    [[nodiscard]] Checkpoint checkpoint() const { return checkpoint_; }
    [[nodiscard]] const PlanNode& root() const { return root_; }
    [[nodiscard]] bool has_filter() const { return filter_.has_value(); }
    [[nodiscard]] bool has_bounds() const { return has_bounds_; }

    /// The list of each of a node's terms in one of the plan's slices.
    [[nodiscard]] std::span<const TermInfo> lists_in(const PlanNode& node, std::size_t slice) const {
        const std::size_t terms = node.query->terms.size();
        return std::span(node.lists).subspan((slice - slices_.first) * terms, terms);
    }

    /// The matches of the root or of one of its clauses that pass the filter. Null if nothing in that slice can match.
    [[nodiscard]] std::unique_ptr<Matcher> matcher(const PlanNode& node, std::size_t slice,
                                                   Accumulators& accumulators) const;

    /// The two halves of that, each null if it matches nothing. `depth` is 0 but within a group's matcher.
    [[nodiscard]] std::unique_ptr<Matcher> node_matcher(const PlanNode& node, std::size_t slice,
                                                        Accumulators& accumulators, std::size_t depth) const;
    [[nodiscard]] std::unique_ptr<Matcher> filter_matcher(std::size_t slice, Accumulators& accumulators) const;

private:
    /// The words that one model scores: those of one text field, or of the combined fields.
    using WordsByField = std::vector<std::vector<PlanNode*>>;

    [[nodiscard]] PlanNode look_up(const QueryNode& query, const FieldWeights& weights) const;
    [[nodiscard]] PlanNode look_up_in(std::uint32_t field, const QueryNode& query, ClauseRole role) const;
    void look_up_terms(PlanNode& node) const;

    [[nodiscard]] float weight_of(std::uint32_t field) const;
    void list_scored(PlanNode& node, bool combines, WordsByField& scored) const;
    void combine_fields(PlanNode& node) const;
    [[nodiscard]] CollectionStatistics combined_statistics(const Counts& totals) const;

    [[nodiscard]] std::unique_ptr<Matcher> terms_matcher(const PlanNode& node, std::size_t slice) const;
    [[nodiscard]] std::unique_ptr<Matcher> group_matcher(const PlanNode& node, std::size_t slice,
                                                         Accumulators& accumulators, std::size_t depth) const;

    const IndexReader& index_;
    SliceRange slices_;
    Checkpoint checkpoint_;
    const QueryStatistics* given_;
    std::uint64_t documents_;
    FieldWeights weights_;
    std::vector<std::unique_ptr<Model>> models_;
    bool has_bounds_ = true;
    PlanNode root_;
    std::optional<PlanNode> filter_;
};

/// Throws Error, naming the option that would have kept them, unless the index has positions.
void require_positions(const IndexReader& index);

}  // namespace mpindex
