#pragma once

#include <mutex>

#include "mpindex/analysis.hpp"
#include "mpindex/index.hpp"
#include "search/plan.hpp"
#include "search/term_cache.hpp"

namespace mpindex {

/// What a query needs to itself, and is worth keeping for the next.
struct Workspace {
    Analyzer analyzer;
    Accumulators accumulators;
    TermCache terms;
};

/// The inside of an Index, on which the library's other calls are built. Any number of threads may use it.
struct Index::State {
    explicit State(const std::string& folder)
        : reader(folder), totals(trapped([this] { return reader.live_totals(); })) {}

    /// Returns `work(workspace)`, which runs `trapped`. A workspace that an exception passes may be in any state, and
    /// is dropped.
    template <class Work>
    auto with_workspace(Work work) {
        std::unique_ptr<Workspace> workspace = take_workspace();
        if constexpr (std::is_void_v<std::invoke_result_t<Work, Workspace&>>) {
            trapped([&] { work(*workspace); });
            give_back(std::move(workspace));
        } else {
            auto result = trapped([&] { return work(*workspace); });
            give_back(std::move(workspace));
            return result;
        }
    }

    /// Returns `work(tree, workspace)`. There is no tree if the query has no terms.
    template <class Work>
    auto with_parsed(const Query& query, Work work) {
        return with_workspace([&](Workspace& workspace) { return work(parse(query, workspace), workspace); });
    }

    /// Returns `work(plan, accumulators)`, or an empty result if the query or its filter has no terms. Without
    /// `statistics`, the plan has those of the scope's slices.
    template <class Work>
    auto with_plan(const Query& query, const Scope& scope, Work work, const QueryStatistics* statistics = nullptr) {
        return with_parsed(query, [&](const std::optional<QueryNode>& tree, Workspace& workspace) {
            FieldWeights weights = weights_of(scope);
            const std::optional<QueryNode> filter = scope.filter ? parse(*scope.filter, workspace) : std::nullopt;
            if (scope.filter && !filter && !scope.filter->tree) {
                throw QueryError(
                    "the filter has no term, as a stop word or punctuation has none, so nothing could match");
            }
            if (!tree || (scope.filter && !filter)) return std::invoke_result_t<Work, Plan&, Accumulators&>();
            Plan plan(reader, *tree, filter ? &*filter : nullptr, std::move(weights), scope, statistics);
            return work(plan, workspace.accumulators);
        });
    }

    [[nodiscard]] std::optional<QueryNode> parse(const Query& query, Workspace& workspace) const;

    /// Throws UsageError for a field or a weight that cannot be.
    [[nodiscard]] FieldWeights weights_of(const Scope& scope) const;

    /// The number of a text or keyword field, which is the first if `name` is empty. Throws UsageError for any other.
    [[nodiscard]] std::uint32_t field_with_terms(std::string_view name) const;

    /// Throws UsageError for a number that no live document has.
    [[nodiscard]] DocumentAddress address_of(DocumentNumber document) const;

    /// Throws Error unless the index stores text.
    void require_text() const;

    IndexReader reader;
    Counts totals;  ///< of the live documents

private:
    [[nodiscard]] std::unique_ptr<Workspace> take_workspace();
    void give_back(std::unique_ptr<Workspace> workspace);

    std::mutex mutex_;
    std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace mpindex
